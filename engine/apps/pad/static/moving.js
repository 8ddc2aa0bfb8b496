// Moves a selection. Text follows its owner, and attached links and wires stretch.

import {
  addVectors,
  clamp,
  findMinimum,
  getArcLengths,
  getBox,
  getBoxOfLines,
  getCenter,
  getDistance,
  getDistanceToLine,
  isInBox,
  isNearLine,
  sampleLine,
  subtractVectors,
} from "./geometry.js";
import { createDisplacement, PointMap } from "./ink-edits.js";
import {
  getFullSpan,
  getKind,
  getRemainingInk,
  getSpanPoints,
  getSymbolLines,
  isCaption,
  state,
} from "./state.js";

const RIGID_END_LENGTH = 28; // at each end of a link, which keeps the shape of its head
const MAX_STRAIGHT_DEVIATION = 20;
const MAX_TURN_COSINE = 0.6; // a straight link that turns further is attached anew, to the facing sides
const NODE_GAP = 4;
const CONTACT_DISTANCE = 12;

const getDistanceToLines = (point, lines) => Math.min(...lines.map((line) => getDistanceToLine(point, line)));
const getDotProduct = (one, other) => one[0] * other[0] + one[1] * other[1];

function getDirection(from, to) {
  return subtractVectors(to, from).map((value) => value / (getDistance(from, to) || 1));
}

/** Returns 0 near the start of a link of `length`, 1 near its end, and a linear ramp between. */
function getRampWeight(fraction, length) {
  const margin = Math.min(0.3, RIGID_END_LENGTH / length);
  return clamp((fraction - margin) / (1 - 2 * margin), 0, 1);
}

/** Returns the point just outside a node where a ray from its center in `direction` leaves it. */
function findExitPoint(lines, direction) {
  const center = getCenter(getBoxOfLines(lines));
  const samples = lines.flatMap((points) => sampleLine(points, 2));
  const exit = findMinimum(samples, (point) => -getDotProduct(getDirection(center, point), direction));
  return addVectors(exit, direction, NODE_GAP);
}

/** Returns a function from the drag's offset to a function from a point of the link to that point's offset. */
function planLinkStretch(lines, movedLines, fixedLines) {
  const points = lines.flat();
  const end = findMinimum(points, (point) => getDistanceToLines(point, movedLines));
  const start = findMinimum(points, (point) =>
    fixedLines.length ? getDistanceToLines(point, fixedLines) : -getDistance(point, end),
  );
  const [length, axis] = [getDistance(start, end) || 1, getDirection(start, end)];
  if (!points.every((point) => isNearLine(point, [start, end], MAX_STRAIGHT_DEVIATION))) {
    return (offset) => (point) => {
      const fraction = getDistance(point, start) / (getDistance(point, start) + getDistance(point, end) || 1);
      return addVectors([0, 0], offset, getRampWeight(fraction, length));
    };
  }
  return (offset) => {
    let [newStart, newEnd] = [start, addVectors(end, offset)];
    if (fixedLines.length && getDotProduct(axis, getDirection(newStart, newEnd)) < MAX_TURN_COSINE) {
      const [from, to] = [
        getCenter(getBoxOfLines(fixedLines)),
        addVectors(getCenter(getBoxOfLines(movedLines)), offset),
      ];
      newStart = findExitPoint(fixedLines, getDirection(from, to));
      newEnd = addVectors(findExitPoint(movedLines, getDirection(to, from)), offset);
    }
    const [newLength, newAxis] = [getDistance(newStart, newEnd), getDirection(newStart, newEnd)];
    const hasRigidEnds = newLength > 2 * Math.min(0.3 * length, RIGID_END_LENGTH);
    return (point) => {
      const relative = subtractVectors(point, start);
      const [along, across] = [getDotProduct(relative, axis), getDotProduct(relative, [-axis[1], axis[0]])];
      const weight = hasRigidEnds ? getRampWeight(along / length, length) : along / length;
      const onAxis = addVectors(newStart, newAxis, along + weight * (newLength - length));
      return subtractVectors(addVectors(onAxis, [-newAxis[1], newAxis[0]], across), point);
    };
  };
}

/** Returns a weight per point of a wire's span: 1 at an end that touches moved ink, falling to 0 at a junction. */
function getWireWeights([id, first, last], movedLines, otherLines) {
  const points = state.elements.get(id).points.slice(first, last + 1);
  const touches = (point, lines) => lines.some((line) => isNearLine(point, line, CONTACT_DISTANCE));
  const [isStartMoved, isEndMoved] = [points[0], points.at(-1)].map((point) => touches(point, movedLines));
  if (isStartMoved === isEndMoved) return isStartMoved ? points.map(() => 1) : null;
  const ordered = isStartMoved ? points : points.toReversed();
  const lengths = getArcLengths(ordered);
  const branchEnds = otherLines.flatMap((line) => [[line[0]], [line.at(-1)]]);
  const junction = ordered.findIndex(
    (point, index) => lengths[index] > 2 * CONTACT_DISTANCE && touches(point, branchEnds),
  );
  const weights = lengths.map((length) => Math.max(0, 1 - length / (lengths.at(junction) || 1)));
  return isStartMoved ? weights : weights.toReversed();
}

/** Returns a function from an offset [dx, dy] to the edit that moves `ink` by it. */
export function planMove(ink) {
  const selected = new PointMap();
  for (const span of ink) selected.setSpan(span, () => true);
  const symbols = state.result.symbols.filter((symbol) => getRemainingInk(symbol).length);
  const linesById = new Map(symbols.map((symbol) => [symbol.id, getSymbolLines(symbol)]));
  const symbolsByKind = Map.groupBy(symbols, getKind);
  const movedIds = new Set(
    symbols.filter((symbol) => selected.getCoverage(getRemainingInk(symbol)) > 0.5).map(({ id }) => id),
  );
  const rigidInk = [...ink];
  const stretches = new Map(); // by the id of a link

  for (const link of symbolsByKind.get("link") ?? []) {
    const [movedEnd, otherEnd] = movedIds.has(link.source)
      ? [link.source, link.target]
      : [link.target, link.source];
    if (!movedIds.has(movedEnd)) continue;
    if (movedIds.has(otherEnd) || (movedIds.has(link.id) && !otherEnd)) {
      movedIds.add(link.id);
      rigidInk.push(...getRemainingInk(link));
    } else {
      movedIds.delete(link.id);
      const lines = [link.id, movedEnd, otherEnd].map((id) => linesById.get(id) ?? []);
      stretches.set(link.id, planLinkStretch(...lines));
    }
  }
  rigidInk.push(...symbols.filter(({ owner }) => movedIds.has(owner)).flatMap(getRemainingInk));
  const movedNodes = (symbolsByKind.get("node") ?? []).filter(({ id }) => movedIds.has(id));
  const movedBoxes = movedNodes.map(({ id }) => getBoxOfLines(linesById.get(id)));
  for (const caption of state.elements.values().filter(isCaption)) {
    if (movedBoxes.some((box) => isInBox(getCenter(getBox(caption.points)), box)))
      rigidInk.push(getFullSpan(caption));
  }
  const movedLines = movedNodes.flatMap(({ id }) => linesById.get(id));
  const wireSpans = (symbolsByKind.get("wire") ?? [])
    .flatMap(getRemainingInk)
    .filter((span) => selected.getCoverage([span]) < 1);
  const wireLines = wireSpans.map(getSpanPoints);
  const wireWeights = wireSpans.map((span, index) =>
    getWireWeights(span, movedLines, wireLines.toSpliced(index, 1)),
  );

  return (offset) => {
    const offsets = new PointMap();
    for (const span of rigidInk) offsets.setSpan(span, () => offset);
    for (const [wire, span] of wireSpans.entries()) {
      const weights = wireWeights[wire];
      if (weights) offsets.setSpan(span, (_, index) => addVectors([0, 0], offset, weights[index - span[1]]));
    }
    for (const symbol of symbols) {
      let getOffset = (stretches.get(symbol.id) ?? stretches.get(symbol.owner))?.(offset);
      if (getOffset && !stretches.has(symbol.id)) {
        const center = getCenter(getBoxOfLines(linesById.get(symbol.id)));
        const textOffset = getOffset(
          findMinimum(linesById.get(symbol.owner).flat(), (point) => getDistance(point, center)),
        );
        getOffset = () => textOffset;
      }
      if (getOffset) for (const span of getRemainingInk(symbol)) offsets.setSpan(span, getOffset);
    }
    return createDisplacement(offsets);
  };
}
