// The label beside each symbol. Labels keep their size on the screen, so they are laid out again after a zoom.

import { camera } from "./camera.js";
import { createElement, createKeyedLayer, createSvgElement, getById } from "./dom.js";
import { findMinimum, formatPath, getBoxOfLines, getDiagonal, getDistanceToLine } from "./geometry.js";
import { LabelLayout } from "./label-layout.js";
import { getDrawnLines, getNeatPicture, getPictureInputs } from "./rendering.js";
import { getColorClass, getKind, getSelectedSymbols, selectSymbols, state, subscribeTo } from "./state.js";

const MIN_CONFIDENCE = 0.5;
const [PADDING, HEIGHT, MAX_WIDTH, MARKER_SIZE] = [14, 18, 220, 10]; // as in surface.css
const MIN_TRANSCRIPTION_ZOOM = 0.5; // below it, confident transcriptions leave the room to other labels
const MAX_ARROWHEAD_SIZE = 44;
const RELAYOUT_DELAY_MILLISECONDS = 60;
const KIND_PRIORITY = ["node", "other", "link", "writing", "wire"];

const [setLabelLayer, setLeaderLayer] = ["labels", "leaders"].map(getById).map(createKeyedLayer);
const textMetrics = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), {
  font: "600 11px system-ui, sans-serif",
});
let relayoutTimer;

/** Returns the text of a symbol's label, which is empty if it needs none. */
function formatLabel(symbol, isSelected, showsIds) {
  const kind = getKind(symbol);
  const isBulk = kind === "writing" || kind === "wire";
  const text = [symbol.text, symbol.value].filter(Boolean).join(" ").replaceAll("\n", " ");
  const isNeeded = getNeatPicture() ? showsIds && !isBulk : !isBulk || text;
  if (!isSelected && !isNeeded) return "";
  const label = kind === "other" && !isSelected ? "?" : isBulk && text ? "" : symbol.label;
  return [showsIds && symbol.id, label, text && `“${text}”`, symbol.corrected && "✓"]
    .filter(Boolean)
    .join(" ");
}

/** Returns [point, diameter] for each end of a link that is attached to a node. */
function findLinkEnds(link, linesById) {
  const lines = linesById.get(link.id);
  const diameter = Math.min(MAX_ARROWHEAD_SIZE, getDiagonal(getBoxOfLines(lines)) / 2);
  const tips = lines.flatMap((points) => [points[0], points[points.length >> 1], points.at(-1)]);
  return [link.source, link.target]
    .map((id) => linesById.get(id) ?? [])
    .map((nodeLines) =>
      findMinimum(tips, (tip) => Math.min(...nodeLines.map((line) => getDistanceToLine(tip, line)))),
    )
    .filter(Boolean)
    .map((tip) => [tip.slice(0, 2), diameter]);
}

function createChip(symbol, text, className, [x, y], isMarker) {
  // A click with detail 0 comes from the keyboard. The gestures handle the pointer.
  const onclick = ({ detail }) => detail || selectSymbols([symbol]);
  const chip = createElement("button", { className, symbol, onclick, title: text }, isMarker ? "" : text);
  Object.assign(chip.style, { left: `${x}px`, top: `${y}px` });
  chip.dataset.label = symbol.label;
  return chip;
}

function drawLabels() {
  const linesById = new Map(state.result.symbols.map((symbol) => [symbol.id, getDrawnLines(symbol)]));
  const symbols = state.result.symbols.filter(({ id }) => linesById.get(id).length);
  const symbolsByKind = Map.groupBy(symbols, getKind);
  const selected = new Set(getSelectedSymbols());
  const showsIds = selected.size > 0 && state.result.isFinal; // explanations refer to symbols by id
  const layout = new LabelLayout(
    camera.zoom,
    (getNeatPicture()?.paths ?? [...state.elements.values()]).map(({ points }) => points),
    (symbolsByKind.get("node") ?? []).map(({ id }) => getBoxOfLines(linesById.get(id))),
    (symbolsByKind.get("link") ?? []).flatMap((link) => findLinkEnds(link, linesById)),
  );
  const [chips, leaders] = [[], []];
  for (const symbol of KIND_PRIORITY.flatMap((kind) => symbolsByKind.get(kind) ?? [])) {
    const text = formatLabel(symbol, selected.has(symbol), showsIds);
    const isDoubtful = symbol.confidence < MIN_CONFIDENCE || symbol.isTextDoubtful;
    const isClutter = symbol.textCandidates && !isDoubtful && camera.zoom < MIN_TRANSCRIPTION_ZOOM;
    if (!text || (isClutter && !selected.has(symbol))) continue;
    const placeLabel = (size) =>
      layout.place(linesById.get(symbol.id), ["link", "wire"].includes(getKind(symbol)), size);
    const fullPosition = placeLabel([
      Math.min(MAX_WIDTH, PADDING + textMetrics.measureText(text).width),
      HEIGHT,
    ]);
    const position = fullPosition ?? placeLabel([MARKER_SIZE, MARKER_SIZE]); // a dot, where the text has no room
    if (!position) continue;
    const { center, leaderEnd } = position;
    const status = selected.has(symbol) ? "selected" : isDoubtful ? "doubtful" : "";
    const className = `chip ${getColorClass(symbol)} ${status} ${fullPosition ? "" : "marker"}`;
    const key = JSON.stringify([symbol.ink, text, className, center]);
    chips.push([key, () => createChip(symbol, text, className, center, !fullPosition)]);
    if (!leaderEnd) continue;
    const attributes = { d: formatPath([center, leaderEnd]), class: getColorClass(symbol) };
    leaders.push([key, () => createSvgElement("path", attributes)]);
  }
  setLabelLayer(chips);
  setLeaderLayer(leaders);
  getById("labels").dataset.zoom = camera.zoom;
}

/** Returns the symbol whose label is nearest to a point on the screen, within `maxDistance` of its center line. */
export function findLabeledSymbol([x, y], maxDistance) {
  return findMinimum(getById("labels").children, (chip) => {
    const { left, right, top, bottom } = chip.getBoundingClientRect();
    const distance = Math.hypot(Math.max(left - x, 0, x - right), y - (top + bottom) / 2);
    return distance <= maxDistance ? distance : Infinity;
  })?.symbol;
}

subscribeTo(() => getPictureInputs().filter((input) => input !== state.hiddenIds), drawLabels);
subscribeTo(
  () => [camera.zoom],
  () => {
    clearTimeout(relayoutTimer);
    relayoutTimer = setTimeout(drawLabels, RELAYOUT_DELAY_MILLISECONDS);
  },
);
