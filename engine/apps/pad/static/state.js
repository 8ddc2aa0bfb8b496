// The state of the tab. It changes through `setState`, which notifies every subscriber.
// A span is [element id, first point, last point], and ink is a list of spans.

export const EMPTY_RESULT = {
  revision: -1,
  isFinal: false,
  versions: new Map(), // of the elements that were recognized, by id
  captionIds: [],
  symbols: [],
  endpoints: [], // wires and terminals, { name, symbol, nets }
  faults: [],
  unapplied: [], // corrections that no longer apply
  neat: null,
};
export const EMPTY_SELECTION = {
  anchors: [], // one-point spans that identify symbols in any result
  ink: [],
};
const HUE_COUNT = 7;

export const state = {
  pageId: null,
  pageName: "",
  domainLocation: null,
  timeOrigin: 0, // Unix milliseconds at time 0 of the page's points
  elements: new Map(), // by id: strokes { id, version, points, pen? } and captions, which also have `text`
  hiddenIds: new Set(), // elements that the current gesture is erasing or moving
  editCount: 0,
  domain: { choices: [], kinds: {}, formats: {}, teachingDirectory: "" },
  result: EMPTY_RESULT,
  recognizedEditCount: -1, // `editCount` when `result` was requested
  recognitionError: null,
  saveError: null,
  selection: EMPTY_SELECTION,
  tool: "pen",
  isNeat: false,
  isPointerDown: false,
};

const subscribers = [];
let lastId = 0;

export const subscribe = (subscriber) => subscribers.push(subscriber);

/** Calls `subscriber` only when one of the values that `getInputs` returns has changed. */
export function subscribeTo(getInputs, subscriber) {
  let previous = [];
  subscribe(() => {
    const inputs = getInputs();
    if (inputs.every((input, index) => input === previous[index])) return;
    previous = inputs;
    subscriber();
  });
}

export function setState(changes = {}) {
  Object.assign(state, changes);
  for (const subscriber of subscribers) subscriber();
}

/** Returns Unix microseconds with random low digits, so that ids sort by age and differ between tabs. */
export function generateId() {
  lastId = Math.max(lastId + 1, Date.now() * 1000 + Math.floor(Math.random() * 1000));
  return lastId;
}

export const getKind = ({ label }) =>
  Object.hasOwn(state.domain.kinds, label) ? state.domain.kinds[label] : "other";
export const isUpToDate = () => state.result.isFinal && state.recognizedEditCount === state.editCount;
export const isCaption = (element) => "text" in element;

/** Whether the element is on the page exactly as it was recognized. */
export const isRecognized = (id) =>
  state.elements.has(id) && state.elements.get(id).version === state.result.versions.get(id);
export const getRemainingInk = (symbol) => symbol.ink.filter(([id]) => isRecognized(id));
export const getFullSpan = ({ id, points }) => [id, 0, points.length - 1];

/** Starts one point early, or a stroke that two symbols share would be drawn with a gap. */
export const getSpanPoints = ([id, first, last]) =>
  state.elements.get(id)?.points.slice(Math.max(first - 1, 0), last + 1) ?? [];
export const getSymbolLines = (symbol) => getRemainingInk(symbol).map(getSpanPoints);

export function getColorClass(symbol) {
  const nodeLabels = Object.keys(state.domain.kinds).filter((label) => getKind({ label }) === "node");
  return getKind(symbol) === "node" ? `hue-${nodeLabels.indexOf(symbol.label) % HUE_COUNT}` : getKind(symbol);
}

/** Returns the middle point of the longest span. */
export function getAnchor(ink) {
  const [id, first, last] = ink.reduce((longest, span) =>
    span[2] - span[1] > longest[2] - longest[1] ? span : longest,
  );
  const middle = (first + last) >> 1;
  return [id, middle, middle];
}

export const containsAnchor = (ink, [anchorId, point]) =>
  ink.some(([id, first, last]) => id === anchorId && first <= point && point <= last);

export function getSelectedSymbols() {
  const anchors = state.selection.anchors.filter(([id]) => state.elements.has(id));
  return state.result.symbols.filter(({ ink }) => anchors.some((anchor) => containsAnchor(ink, anchor)));
}

export const getLassoedInk = () =>
  state.selection.ink.filter(([id, , last]) => last < state.elements.get(id)?.points.length);
export const getSelectedInk = () => [...getLassoedInk(), ...getSelectedSymbols().flatMap(getRemainingInk)];
export const selectSymbols = (symbols) =>
  setState({ selection: { anchors: symbols.map(({ ink }) => getAnchor(ink)), ink: [] } });
