// The Save menu, which lists the page's problems before it writes, and the list of faults in the status line.

import { camera, showBox } from "./camera.js";
import { createElement, createMenuItem, formatCount, getById, reportErrors, showToast } from "./dom.js";
import { getBoxOfLines } from "./geometry.js";
import { editCorrections } from "./history.js";
import { getRemarkLines } from "./rendering.js";
import {
  getRemainingInk,
  isUpToDate,
  selectSymbols,
  setState,
  state,
  subscribe,
  subscribeTo,
} from "./state.js";
import { callPageAction } from "./sync.js";

const FORMAT_NAMES = {
  ink: "Ink (InkML)",
  corrections: "Its corrections",
  inkml: "Ink with labels (InkML)",
  svg: "Neat drawing",
  annotated: "Ink with labels (picture)",
  excalidraw: "Excalidraw",
  drawio: "draw.io",
  pptx: "PowerPoint",
  xopp: "Xournal++",
  tikz: "TikZ",
  mermaid: "Mermaid",
  dot: "Graphviz",
  graphml: "GraphML",
  spice: "SPICE netlist",
  verilog: "Verilog",
  gedcom: "GEDCOM",
  pptx: "PowerPoint",
  json: "JSON",
};
const RAW_FORMATS = ["ink", "corrections"]; // they do not depend on recognition
const LABELED_FORMATS = ["inkml", "annotated"]; // they share their extension with another format
const URL_LIFETIME_MILLISECONDS = 60_000;

let checkedResult = null; // the result whose problems the Save menu shows

/** Files are named after the page or its creation time, so that ink and its corrections go together. */
export async function downloadPage(format) {
  const timestamp = new Date(state.pageId / 1000)
    .toLocaleString("sv")
    .replace(/\D/g, "")
    .replace(/^\d{8}/, "$&-");
  const stem = state.pageName.replace(/[\\/:*?"<>|]/g, "-") || `sketch-${timestamp}`;
  const download = `${stem}${LABELED_FORMATS.includes(format) ? "-labelled" : ""}${state.domain.formats[format]}`;
  const href = URL.createObjectURL(await callPageAction("export_page", { format }));
  createElement("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFETIME_MILLISECONDS);
}

async function copyPage(format, name) {
  // The item takes a promise, since the browser allows the write only during the click.
  const content = callPageAction("export_page", { format }).then((blob) =>
    blob.slice(0, blob.size, "text/plain"),
  );
  await Promise.all([content, navigator.clipboard.write([new ClipboardItem({ "text/plain": content })])]);
  showToast(`Copied ${name}.`);
}

/** Selects the chief symbol or the ink of a problem, and pans to all that it involves. */
function goToProblem(problem) {
  const lines = problem.position ? [[problem.position]] : getRemarkLines(problem);
  const symbol = state.result.symbols.find(({ id }) => id === problem.symbols[0]);
  if (symbol) selectSymbols([symbol]);
  else setState({ selection: { anchors: [], ink: getRemainingInk(problem) } });
  if (lines.length) showBox(getBoxOfLines(lines), Math.max(1, camera.zoom));
}

/** An unapplied correction and a doubtful joint also have a button that resolves them. */
function createProblemItem(problem) {
  const { number, reversal } = problem;
  const { revision } = state.result;
  const item = createMenuItem(() => goToProblem(problem), problem.text);
  item.className = problem.isFlaw ? "problem fault" : "problem";
  if (!number && !reversal) return item;
  const button = number
    ? createMenuItem(() => editCorrections("discard_correction", { number, revision }), "Discard")
    : createMenuItem(
        () => editCorrections("correct_nets", { ...reversal, revision }),
        reversal.isJoin ? "Join" : "Split",
      );
  return createElement("div", { className: "row" }, item, button);
}

const getFaults = () => [...state.result.faults, ...state.result.unapplied];

function showCheck(message, problems, isDone) {
  getById("check-status").textContent = message;
  getById("problems").replaceChildren(...problems.map(createProblemItem));
  for (const button of getById("save").querySelectorAll("[data-format], [data-copy]")) {
    button.disabled = !isDone && !RAW_FORMATS.includes(button.dataset.format);
  }
}

async function checkPage() {
  const error = state.saveError ?? state.recognitionError;
  if (!getById("save").matches(":popover-open")) return;
  if (error || !isUpToDate()) {
    checkedResult = null;
    return showCheck(error?.message ?? "Checking the page…", [], false);
  }
  if (checkedResult === state.result) return;
  const result = (checkedResult = state.result);
  showCheck("Checking the page…", [], false);
  const { doubts, message } = await callPageAction("list_doubts").catch((failure) => failure);
  if (checkedResult !== result) return;
  const problems = [...getFaults(), ...(doubts ?? [])];
  const counts = `${formatCount(getFaults().length, "fault")} and ${formatCount(doubts?.length, "doubt")}`;
  showCheck(
    message ?? (problems.length ? `${counts} to check first` : "No faults or doubts."),
    problems,
    true,
  );
}

function createFormatItem([format, extension]) {
  const item = createMenuItem(
    () => downloadPage(format),
    FORMAT_NAMES[format] ?? format,
    createElement("small", {}, extension),
  );
  item.dataset.format = format;
  return item;
}

for (const [format, name] of [
  ["mermaid", "Mermaid"],
  ["svg", "SVG"],
]) {
  const item = createMenuItem(() => copyPage(format, name), `Copy ${name}`);
  item.dataset.copy = format;
  getById("copy").append(item);
}
getById("copy").hidden = !navigator.clipboard; // browsers offer none on a network address over HTTP
getById("save").ontoggle = reportErrors(checkPage);

subscribeTo(
  () => [state.domain],
  () => getById("formats").replaceChildren(...Object.entries(state.domain.formats).map(createFormatItem)),
);
subscribeTo(
  () => [state.result],
  () => {
    const faults = getFaults();
    Object.assign(getById("faults-button"), {
      hidden: !faults.length,
      textContent: formatCount(faults.length, "fault"),
    });
    getById("faults").replaceChildren(...faults.map(createProblemItem));
  },
);
subscribe(checkPage);
