// Edits to the open page, and their undo history, which IndexedDB keeps across reloads.
// An edit may have `added` and `erased` elements, the `version` of the corrections that it created,
// `domains` before and after, and `typed`: { ink, field, texts before and after }.

import { getKeyRange } from "./database.js";
import { enqueueChange } from "./outbox.js";
import { containsAnchor, generateId, getAnchor, state } from "./state.js";
import { readStore, tryWriteStore } from "./storage.js";
import { callPageAction, notifyEdited } from "./sync.js";

const MAX_STORED_EDITS = 200;

const editsByPage = new Map(); // oldest first; the undone ones, marked `isUndone`, are last

const getEdits = () => editsByPage.get(state.pageId) ?? [];
const getNextUndo = () => getEdits().findLast((edit) => !edit.isUndone);
const getNextRedo = () => getEdits().find((edit) => edit.isUndone);

export const canUndo = () => Boolean(getNextUndo());
export const canRedo = () => Boolean(getNextRedo());

export async function loadHistory(pageId) {
  if (!editsByPage.has(pageId)) editsByPage.set(pageId, await readStore("history", getKeyRange(pageId)));
}

export function forgetHistory(pageId) {
  editsByPage.delete(pageId);
  tryWriteStore("history", (store) => store.delete(getKeyRange(pageId)));
}

/** Adds an edit that has already been applied to the page `pageId`. */
function recordEdit(fields, pageId = state.pageId) {
  const [edit, previous] = [{ ...fields, page: pageId, id: generateId() }, editsByPage.get(pageId) ?? []];
  const edits = [...previous.filter(({ isUndone }) => !isUndone), edit];
  editsByPage.set(pageId, edits);
  tryWriteStore("history", (store) => {
    for (const { id, isUndone } of previous) if (isUndone) store.delete([pageId, id]);
    if (edits.length > MAX_STORED_EDITS)
      store.delete(getKeyRange(pageId, edits.at(-MAX_STORED_EDITS - 1).id));
    store.put(edit);
  });
}

/** Shows typed text at once, since the server may be down. */
function previewTypedText(ink, field, text) {
  const anchor = getAnchor(ink);
  const changes =
    field === "text" ? { text, textCandidates: null, isTextDoubtful: false } : { [field]: text };
  const symbols = state.result.symbols.map((symbol) =>
    containsAnchor(symbol.ink, anchor) ? { ...symbol, ...changes } : symbol,
  );
  state.result = { ...state.result, symbols };
}

function applyEdit({ added = [], erased = [], domains, typed, version }, isUndo, change) {
  const [additions, removals, side] = isUndo ? [erased, added, 0] : [added, erased, 1];
  for (const { id } of removals) state.elements.delete(id);
  for (const element of additions) state.elements.set(element.id, element);
  if (domains) state.domainLocation = domains[side];
  if (typed) previewTypedText(typed.ink, typed.field, typed.texts[side]);
  enqueueChange({ erase: removals.map(({ id }) => id), add: additions, domain: domains?.[side], ...change });
  notifyEdited({ isFinal: Boolean(version || domains) });
}

/** Applies and records an edit. `origins` tells the server which old points each added stroke has. */
export function performEdit({ origins, ...edit }) {
  const { typed } = edit;
  if (typed || origins?.length) edit.version = generateId();
  const typedText = typed && { ink: typed.ink, field: typed.field, text: typed.texts[1] };
  recordEdit(edit);
  applyEdit(edit, false, { origins, typedText, version: edit.version });
}

/** Calls an action that stores a new version of the corrections, and makes it undoable. */
export async function editCorrections(action, request) {
  const { pageId } = state;
  const { version } = await callPageAction(action, request);
  recordEdit({ version }, pageId);
  notifyEdited({ isFinal: true });
}

function toggleEdit(edit, isUndo) {
  if (!edit || state.isPointerDown) return;
  edit.isUndone = isUndo;
  tryWriteStore("history", (store) => store.put(edit));
  applyEdit(edit, isUndo, { [isUndo ? "undo" : "redo"]: edit.version });
}

export const undoEdit = () => toggleEdit(getNextUndo(), true);
export const redoEdit = () => toggleEdit(getNextRedo(), false);
