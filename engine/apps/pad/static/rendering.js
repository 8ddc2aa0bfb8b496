// Draws the ink or the neat picture, the selection and highlights, and finds the symbol at a point.

import { createKeyedLayer, createSvgElement, getById } from "./dom.js";
import {
  findMinimum,
  formatPath,
  getBoxOfLines,
  getDiagonal,
  getDistanceToLine,
  isInBox,
} from "./geometry.js";
import {
  getColorClass,
  getFullSpan,
  getKind,
  getLassoedInk,
  getRemainingInk,
  getSelectedSymbols,
  getSpanPoints,
  getSymbolLines,
  isCaption,
  isRecognized,
  state,
  subscribeTo,
} from "./state.js";

const LINE_HEIGHT = 1.25;
const CHARACTER_WIDTH = 0.55;

const [setInkLayer, setNeatLayer, setSelectionLayer] = ["ink", "neat", "selection"]
  .map(getById)
  .map(createKeyedLayer);

const createPath = (points, className = "") =>
  createSvgElement("path", { d: formatPath(points), class: className });
const createText = ({ text, x, y, size }) => createSvgElement("text", { x, y, "font-size": size }, text);
const isVisible = (id) => isRecognized(id) && !state.hiddenIds.has(id);
export const getNeatPicture = () => (state.isNeat ? state.result.neat : null);

/** A symbol that has lost ink since it was recognized is drawn as ink, so that erasing shows at once. */
const isDrawnNeat = (symbol) => Boolean(getNeatPicture()) && symbol.ink.every(([id]) => isVisible(id));

/** Returns the SVG node of a stroke or a caption. */
export function createElementNode(element) {
  if (!isCaption(element)) return createPath(element.points, "unrecognized");
  const [[left, top], [right, bottom]] = element.points;
  const lines = element.text.split("\n");
  const maxLength = Math.max(1, ...lines.map((line) => line.length));
  const pitch = (bottom - top) / lines.length;
  const size = Math.min(pitch / LINE_HEIGHT, (right - left) / (CHARACTER_WIDTH * maxLength));
  const x = (left + right) / 2;
  const nodes = lines.map((text, row) =>
    createText({ text, x, y: top + (row + 0.5) * pitch + 0.35 * size, size }),
  );
  return createSvgElement("g", {}, ...nodes);
}

function drawPage() {
  const { symbols, captionIds } = state.result;
  const picture = getNeatPicture() ?? { paths: [], texts: [] };
  const neatClasses = new Map(
    symbols.filter(isDrawnNeat).map((symbol) => [symbol.id, getColorClass(symbol)]),
  );
  const areCaptionsNeat = Boolean(getNeatPicture()) && captionIds.every(isVisible);
  const inkEntries = [];
  const drawnIds = new Set(areCaptionsNeat ? captionIds : []);
  for (const symbol of symbols) {
    const className = getColorClass(symbol);
    for (const span of symbol.ink.filter(([id]) => isVisible(id))) {
      const key = `${span} ${state.result.versions.get(span[0])} ${className}`;
      drawnIds.add(span[0]);
      if (!neatClasses.has(symbol.id))
        inkEntries.push([key, () => createPath(getSpanPoints(span), className)]);
    }
  }
  for (const element of state.elements.values()) {
    if (drawnIds.has(element.id) || state.hiddenIds.has(element.id)) continue;
    inkEntries.push([`${getFullSpan(element)} ${element.version}`, () => createElementNode(element)]);
  }
  setInkLayer(inkEntries);
  const createNeatPath = ({ symbol, points, isFilled, isDashed }) =>
    createPath(points, `${neatClasses.get(symbol)} ${isFilled ? "filled" : isDashed ? "dashed" : ""}`);
  setNeatLayer([
    ...picture.paths
      .filter(({ symbol }) => neatClasses.has(symbol))
      .map((path) => [path, () => createNeatPath(path)]),
    ...picture.texts
      .filter(({ symbol }) => (symbol ? neatClasses.has(symbol) : areCaptionsNeat))
      .map((text) => [text, () => createText(text)]),
  ]);
}

/** Returns the polylines that are on the screen for a symbol. Typed text has those of the ink that it replaces. */
export function getDrawnLines(symbol) {
  const paths = isDrawnNeat(symbol) ? getNeatPicture().pathsBySymbol.get(symbol.id) : null;
  return paths?.map(({ points }) => points) ?? getSymbolLines(symbol);
}

/** Returns the polylines of a remark's `ink` and `symbols`. */
export const getRemarkLines = (remark) => [
  ...getRemainingInk(remark).map(getSpanPoints),
  ...state.result.symbols.filter(({ id }) => remark.symbols.includes(id)).flatMap(getDrawnLines),
];

/** Highlights the ink of one remark, or of none. */
export function highlightRemark(remark) {
  const lines = remark ? getRemarkLines(remark) : [];
  getById("highlight").replaceChildren(...lines.map((points) => createPath(points)));
}

/** Returns the nearest symbol within `maxDistance` or else, if `includesInterior`, the smallest around `point`. */
export function findSymbolAt(point, maxDistance, includesInterior) {
  return findMinimum(state.result.symbols, (symbol) => {
    const lines = getDrawnLines(symbol);
    const distance = Math.min(...lines.map((points) => getDistanceToLine(point, points, maxDistance)));
    if (distance <= maxDistance) return distance;
    const box = getBoxOfLines(lines);
    const isInside = includesInterior && ["node", "writing"].includes(getKind(symbol)) && isInBox(point, box);
    return isInside ? maxDistance + getDiagonal(box) : Infinity;
  });
}

export const getPictureInputs = () => [
  state.elements,
  state.editCount,
  state.hiddenIds,
  state.result,
  state.selection,
  state.isNeat,
  state.domain,
];

subscribeTo(getPictureInputs, () => {
  drawPage();
  const lines = state.hiddenIds.size
    ? []
    : [...getSelectedSymbols().flatMap(getDrawnLines), ...getLassoedInk().map(getSpanPoints)];
  setSelectionLayer(lines.map((points) => [formatPath(points), () => createPath(points)]));
});
