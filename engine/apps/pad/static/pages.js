// Opening, naming, deleting and importing pages, and choosing a page's domain.

import { callServer } from "./api.js";
import { loadView, resetCamera, setCamera } from "./camera.js";
import {
  createElement,
  createMenuItem,
  formatCount,
  getById,
  reportErrors,
  setOptions,
  showError,
  showToast,
} from "./dom.js";
import { forgetHistory, loadHistory, performEdit } from "./history.js";
import { commitDraft } from "./inspector.js";
import { enqueueChange } from "./outbox.js";
import { EMPTY_RESULT, EMPTY_SELECTION, generateId, setState, state, subscribeTo } from "./state.js";
import { indexElements, notifyEdited, pollServer, requestRecognition, saveChanges } from "./sync.js";

const PAUSE_MILLISECONDS = 1000; // between imported ink and the first new stroke

/** A page's id is the time at which it was created. */
const formatDefaultName = (pageId) =>
  new Date(pageId / 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** `view` is { camera, isNeat }, or undefined for the default. */
function showPage({ id, name, domain, elements }, view) {
  commitDraft();
  const lastTime = elements.reduce(
    (latest, { points }) => Math.max(latest, points.at(-1)[2] ?? -Infinity),
    -Infinity,
  );
  history.replaceState(null, "", `#${id}`);
  setState({
    pageId: id,
    pageName: name,
    domainLocation: domain,
    timeOrigin: Math.min(id / 1000, Date.now() - lastTime - PAUSE_MILLISECONDS),
    elements: indexElements(elements),
    result: EMPTY_RESULT,
    recognitionError: null,
    selection: EMPTY_SELECTION,
    editCount: state.editCount + 1,
    isNeat: view?.isNeat ?? false,
  });
  if (view) setCamera(view.camera);
  else resetCamera();
  pollServer().then(() => requestRecognition(true));
}

/** Opens a page, or with null the one that the server chooses. */
export async function openPage(pageId) {
  await saveChanges();
  const page = await callServer("open_page", { page: pageId });
  page.id ??= generateId();
  const [view] = await Promise.all([loadView(page.id), loadHistory(page.id)]);
  showPage(page, view);
}

function createPage() {
  getById("pages").hidePopover();
  showPage({ id: generateId(), name: "", domain: state.domainLocation, elements: [] });
}

async function restorePage(pageId) {
  enqueueChange({ page: pageId, isDeleted: false });
  await openPage(pageId);
}

function deletePage() {
  const { pageId } = state;
  commitDraft();
  enqueueChange({ isDeleted: true });
  createPage();
  showToast("The page is in the trash.", { undo: () => restorePage(pageId) });
}

function createPageItem({ id, name, domain, strokeCount, revision, deleted }) {
  const thumbnail = createElement("img", { loading: "lazy", alt: "", src: `thumbnails/${id}?${revision}` });
  const details = [domain, formatCount(strokeCount, "stroke"), deleted && "click to restore"]
    .filter(Boolean)
    .join(" · ");
  const text = createElement("span", {}, name || formatDefaultName(id), createElement("small", {}, details));
  const item = createMenuItem(() => (deleted ? restorePage(id) : openPage(id)), thumbnail, text);
  item.ariaPressed = id === state.pageId;
  return item;
}

async function renderPageList() {
  await saveChanges();
  const { pages } = await callServer("list_pages");
  const deleted = pages.filter((page) => page.deleted);
  getById("page-list").replaceChildren(...pages.filter((page) => !page.deleted).map(createPageItem));
  getById("trash-list").replaceChildren(...deleted.map(createPageItem));
  getById("trash").hidden = !deleted.length;
  getById("empty-trash").onclick = reportErrors(async () => {
    if (!confirm(`Erase ${formatCount(deleted.length, "page")} for good?`)) return;
    await callServer("empty_trash");
    for (const { id } of deleted) forgetHistory(id);
    await renderPageList();
  });
}

async function importFiles(files) {
  if (!files.length) return;
  const form = new FormData();
  form.set("domain", state.domainLocation);
  for (const file of files) form.append("file", file);
  showToast(`Opening ${files[0].name}…`);
  const { pages, notices } = await callServer("import_files", form);
  if (!pages.length) return showError(notices.join("\n"));
  await openPage(pages[0]);
  showToast([`Added ${formatCount(pages.length, "page")}.`, ...notices].join("\n"));
}

export function commitPageName() {
  const name = getById("page-name").value.trim().toWellFormed();
  if (name === state.pageName) return;
  state.pageName = name;
  enqueueChange({ name });
  notifyEdited({ isFinal: true });
  if (getById("pages").matches(":popover-open")) renderPageList().catch(() => {}); // the status line shows the error
}

getById("new-page").onclick = createPage;
getById("delete-page").onclick = deletePage;
getById("page-name").onchange = commitPageName;
getById("pages").ontoggle = reportErrors(async ({ newState }) =>
  newState === "open" ? renderPageList() : commitPageName(),
);
getById("open-file").onclick = () => {
  getById("pages").hidePopover();
  getById("file-input").click();
};
getById("file-input").onchange = reportErrors(async ({ target }) => {
  const files = [...target.files];
  target.value = "";
  await importFiles(files);
});
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener(
  "drop",
  reportErrors(async (event) => {
    if (event.dataTransfer.files.length) event.preventDefault();
    await importFiles([...event.dataTransfer.files]);
  }),
);
getById("domain").onchange = ({ target }) => {
  target.blur();
  performEdit({ domains: [state.domainLocation, target.value] });
  pollServer();
};

subscribeTo(
  () => [state.domain, state.domainLocation],
  () => setOptions(getById("domain"), state.domain.choices, state.domainLocation),
);
subscribeTo(
  () => [state.pageId, state.pageName],
  () => {
    getById("page-name").value = state.pageName;
    document.title = [state.pageName, "inklogic pad"].filter(Boolean).join(" – ");
  },
);
