// The panel for the selection: correcting, typing, erasing and teaching.

import {
  createElement,
  formatCount,
  getById,
  reportErrors,
  setOptions,
  showError,
  showToast,
} from "./dom.js";
import { clearExplanation, showExplanation } from "./explanations.js";
import { editCorrections, performEdit } from "./history.js";
import { createErasure } from "./ink-edits.js";
import { renderNetControls } from "./nets.js";
import {
  containsAnchor,
  getAnchor,
  getColorClass,
  getKind,
  getLassoedInk,
  getRemainingInk,
  getSelectedInk,
  getSelectedSymbols,
  isCaption,
  isUpToDate,
  selectSymbols,
  setState,
  state,
  subscribe,
} from "./state.js";
import { callPageAction, pollServer } from "./sync.js";

const ROLES = ["source", "target", "owner"];
const TEXT_FIELDS = ["text", "value"];
const MAX_TEXT_CANDIDATES = 4;

let [renderedKey, explainedKey] = [null, null];
let draft = null; // typed but not yet saved. It has its own ink, since the selection may change first

const getLassoedStrokes = () => getLassoedInk().filter(([id]) => !isCaption(state.elements.get(id)));
const serializeSelection = () => ({
  symbols: getSelectedSymbols().map(getRemainingInk),
  ink: getLassoedStrokes(),
});
const findInk = (symbolId) =>
  state.result.symbols.filter(({ id }) => id === symbolId).flatMap(getRemainingInk);
const setFieldVisible = (name, isVisible) => (getById(name).closest("label").hidden = !isVisible);

/** Saves typed text through the outbox, so it needs no server. */
export function commitDraft() {
  const typed = draft;
  draft = null;
  if (typed && typed.texts[0] !== typed.texts[1]) performEdit({ typed });
}

function renderRoles(symbol) {
  for (const role of ROLES) {
    const isVisible =
      symbol && state.result.isFinal && getKind(symbol) === (role === "owner" ? "writing" : "link");
    setFieldVisible(role, isVisible);
    if (!isVisible) continue;
    const kinds = role === "owner" ? ["node", "link", "wire"] : ["node"];
    const options = state.result.symbols
      .filter((other) => kinds.includes(getKind(other)))
      .map(({ id, label, text }) => [id, [id, label, text].filter(Boolean).join(" ")]);
    setOptions(getById(role), [["", "nothing"], ...options], symbol[role] ?? "");
  }
}

/** Offers the transcriptions of handwriting. Choosing one, even the best, settles the text. */
function renderTextCandidates(symbol) {
  const candidates = symbol?.textCandidates?.slice(symbol.isTextDoubtful ? 0 : 1, MAX_TEXT_CANDIDATES) ?? [];
  const createButton = (text) => {
    const typed = { ink: getRemainingInk(symbol), field: "text", texts: [symbol.text, text] };
    return createElement("button", { onclick: () => performEdit({ typed }) }, text);
  };
  getById("candidates").replaceChildren(...candidates.map(createButton));
  const ownedTexts = state.result.symbols.filter(
    (other) => symbol && other.owner === symbol.id && other.text,
  );
  getById("text").placeholder = ownedTexts.map(({ text }) => text).join(" ") || "Type what it says";
}

function renderInspector(symbols, ink) {
  const symbol = symbols.length === 1 ? symbols[0] : null;
  const labels = Object.keys(state.domain.kinds).map((label) => [label, label]);
  const strokeCount = new Set(ink.map(([id]) => id)).size;
  const summary = symbols.length ? formatCount(symbols.length, "symbol") : formatCount(strokeCount, "stroke");
  Object.assign(getById("title"), {
    textContent: symbol?.label ?? summary,
    className: symbol ? getColorClass(symbol) : "",
  });
  const certainty =
    symbol && (symbol.corrected ? "corrected" : `${Math.round(100 * symbol.confidence)}% sure`);
  const details = symbol && state.result.isFinal ? [symbol.id, symbol.net, certainty] : [];
  getById("subtitle").textContent = details.filter(Boolean).join(" · ");
  setOptions(getById("label"), symbol ? labels : [["", "one symbol…"], ...labels], symbol?.label ?? "");
  setOptions(
    getById("rival"),
    [["", "another label…"], ...labels.filter(([label]) => label !== symbol?.label)],
    "",
  );
  renderRoles(symbol);
  for (const field of TEXT_FIELDS) {
    setFieldVisible(field, symbol && (field === "text" || getKind(symbol) === "node"));
    if (draft?.field !== field) getById(field).value = symbol?.[field] ?? "";
  }
  renderTextCandidates(symbol);
  renderNetControls(symbol);
  const isCorrected = ({ corrected, text, textCandidates, value }) =>
    corrected || value || (text && !textCandidates);
  getById("withdraw").hidden = !symbols.some((selected) => isCorrected(selected) || selected.net);
  getById("swap").hidden = !(symbol?.source || symbol?.target);
  getById("reasons").hidden = !symbol;
  clearExplanation("why", state.saveError ? "Explanations need the server." : "Working it out…");
  clearExplanation("why-not");
}

subscribe(() => {
  const [symbols, ink] = [getSelectedSymbols(), getLassoedInk()];
  if (draft && !symbols.some((symbol) => containsAnchor(symbol.ink, getAnchor(draft.ink))))
    return commitDraft();
  const isVisible = symbols.length > 0 || ink.length > 0;
  getById("inspector").hidden = !isVisible;
  const key = JSON.stringify([symbols, ink, state.result.isFinal && state.result.revision, state.domain]);
  if (key !== renderedKey) {
    [renderedKey, explainedKey] = [key, null];
    if (isVisible) renderInspector(symbols, ink);
    else clearExplanation("why");
  }
  if (symbols.length === 1 && isUpToDate() && !state.saveError && explainedKey !== key) {
    explainedKey = key;
    showExplanation("why");
  }
});

async function correctSelection(action, changes) {
  const selection = serializeSelection();
  try {
    await editCorrections(action, { ...selection, ...changes });
    if (selection.ink.length) selectSymbols([selection]);
  } catch (error) {
    showError(error.message);
    renderedKey = null; // resets the menus
    setState();
  }
}

export function eraseSelection() {
  const ink = getSelectedInk();
  selectSymbols([]);
  if (ink.length) performEdit(createErasure(ink));
}

for (const field of TEXT_FIELDS) {
  const input = getById(field);
  input.oninput = () => {
    const [symbol] = getSelectedSymbols();
    draft ??= { ink: getRemainingInk(symbol), field, texts: [symbol[field] ?? ""] };
    draft.texts[1] = input.value.toWellFormed();
  };
  input.onblur = commitDraft;
  input.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    commitDraft();
  };
}
for (const role of ROLES) {
  getById(role).onchange = ({ target }) =>
    correctSelection("correct_symbols", { [role]: findInk(target.value) });
}
getById("swap").onclick = () => {
  const [{ source, target }] = getSelectedSymbols();
  correctSelection("correct_symbols", { source: findInk(target), target: findInk(source) });
};
getById("label").onchange = ({ target }) => correctSelection("correct_symbols", { label: target.value });
getById("rival").onchange = ({ target }) =>
  target.value ? showExplanation("why-not", target.value) : clearExplanation("why-not");
getById("withdraw").onclick = () => correctSelection("withdraw_corrections", {});
getById("erase").onclick = eraseSelection;
getById("close").onclick = () => selectSymbols([]);

getById("teach-button").onclick = () => {
  getById("teach-directory").textContent = state.domain.teachingDirectory;
  getById("teach-error").textContent = "";
  getById("teach").showModal();
  getById("teach-name").select();
};
getById("teach-cancel").onclick = () => getById("teach").close();
getById("teach-form").onsubmit = reportErrors(async (event) => {
  event.preventDefault();
  getById("teach-submit").disabled = true;
  const options = {
    label: getById("teach-name").value,
    anyOrientation: getById("teach-any-orientation").checked,
  };
  const { summary, message } = await callPageAction("teach_shape", {
    ...serializeSelection(),
    ...options,
  }).catch((error) => error);
  getById("teach-submit").disabled = false;
  getById("teach-error").textContent = message ?? "";
  if (!summary) return;
  getById("teach").close();
  selectSymbols([]);
  showToast(`Taught ${summary}.`);
  await pollServer();
});
