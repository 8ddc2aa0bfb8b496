// The entry point: the toolbar, the keyboard, the status line and the polling loop.

import { ServerUnreachableError } from "./api.js";
import { fitPage, resetCamera, storeView, zoomBy } from "./camera.js";
import { formatCount, getById, reportErrors } from "./dom.js";
import { endGesture, isTextField } from "./gestures.js";
import { canRedo, canUndo, redoEdit, undoEdit } from "./history.js";
import { commitDraft, eraseSelection } from "./inspector.js";
import { isBrowserStorageFailing, isOutboxDurable, isOutboxEmpty } from "./outbox.js";
import { commitPageName, openPage } from "./pages.js";
import { installRecoveryWorker, markUnsaved } from "./ports.js";
import { downloadPage } from "./saving.js";
import { getKind, isUpToDate, selectSymbols, setState, state, subscribe } from "./state.js";
import { pollServer, recoverChanges, requestRecognition } from "./sync.js";

const ZOOM_STEP = 1.25;
const POLL_MILLISECONDS = 1000;

const toolButtons = document.querySelectorAll("button[data-tool]");

function setNeatView(isNeat) {
  setState({ isNeat });
  if (isNeat && state.pageId && !(state.result.neat && isUpToDate())) requestRecognition(true);
}

/** Returns [the status line's data-state, its text]. */
function getStatus() {
  const { saveError, recognitionError } = state;
  if (saveError) {
    const cause = saveError instanceof ServerUnreachableError ? "The server has stopped" : saveError.message;
    const consequence = isBrowserStorageFailing()
      ? "This browser cannot store new work: keep this tab open."
      : "New work waits in this browser.";
    return ["error", `${cause}. ${consequence}`];
  }
  if (!state.pageId) return ["busy", "Opening…"];
  if (!isOutboxEmpty()) return ["busy", "Saving…"];
  if (recognitionError) return ["error", `Saved, but not recognised: ${recognitionError.message}`];
  const symbols = state.result.symbols.filter((symbol) => ["node", "link"].includes(getKind(symbol)));
  return [isUpToDate() ? "ready" : "busy", `Saved · ${formatCount(symbols.length, "symbol")}`];
}

subscribe(() => {
  const [status, text] = getStatus();
  getById("status").dataset.state = status;
  if (getById("status").textContent !== text) getById("status").textContent = text;
  getById("surface").dataset.tool = state.tool;
  for (const button of toolButtons) button.ariaPressed = button.dataset.tool === state.tool;
  getById("show-ink").ariaPressed = !state.isNeat;
  getById("show-neat").ariaPressed = state.isNeat;
  getById("undo").disabled = !canUndo();
  getById("redo").disabled = !canRedo();
  getById("welcome").hidden = !state.pageId || state.elements.size > 0 || state.isPointerDown;
});

const zoomIn = () => zoomBy(ZOOM_STEP);
const zoomOut = () => zoomBy(1 / ZOOM_STEP);
const clickHandlers = {
  undo: undoEdit,
  redo: redoEdit,
  fit: fitPage,
  "zoom-in": zoomIn,
  "zoom-out": zoomOut,
  "show-ink": () => setNeatView(false),
  "show-neat": () => setNeatView(true),
};
const keyHandlers = {
  f: fitPage,
  "+": zoomIn,
  "=": zoomIn,
  "-": zoomOut,
  n: () => setNeatView(!state.isNeat),
  delete: eraseSelection,
  backspace: eraseSelection,
};
const controlKeyHandlers = {
  z: (event) => (event.shiftKey ? redoEdit() : undoEdit()),
  y: redoEdit,
  s: reportErrors(() => downloadPage("ink")),
  o: () => getById("file-input").click(),
};

for (const [id, handler] of Object.entries(clickHandlers)) getById(id).onclick = () => handler();
for (const button of toolButtons) {
  keyHandlers[button.dataset.key] = button.onclick = () => setState({ tool: button.dataset.tool });
}

addEventListener("keydown", (event) => {
  if (getById("teach").open || event.altKey) return;
  if (event.key === "Escape" && !document.querySelector(":popover-open")) {
    document.activeElement?.blur();
    return selectSymbols([]);
  }
  const handler = (event.ctrlKey || event.metaKey ? controlKeyHandlers : keyHandlers)[
    event.key.toLowerCase()
  ];
  if (!handler || isTextField(event.target)) return;
  event.preventDefault();
  handler(event);
});

/** A mobile browser may discard a hidden tab without another event. */
function commitWorkInProgress() {
  endGesture();
  commitDraft();
  commitPageName();
  storeView();
  if (!isOutboxEmpty()) markUnsaved();
}

document.addEventListener("visibilitychange", () => document.hidden && commitWorkInProgress());
addEventListener("beforeunload", (event) => {
  commitWorkInProgress();
  if (!isOutboxDurable()) event.preventDefault();
});

async function openFirstPage(workerInstalled) {
  const requestedId = Number(location.hash.slice(1));
  await Promise.all([recoverChanges(), workerInstalled]);
  await openPage(Number.isSafeInteger(requestedId) && requestedId > 0 ? requestedId : null);
}

async function pollForever() {
  const workerInstalled = installRecoveryWorker().catch(() => {}); // the user is then told which port to use
  for (;;) {
    if (state.pageId) {
      await recoverChanges().catch(() => {}); // the poll reports a server that is down
      await pollServer();
    } else await openFirstPage(workerInstalled).catch((error) => setState({ saveError: error }));
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
}

resetCamera();
pollForever();
