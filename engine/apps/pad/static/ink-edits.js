// Selects, erases and displaces parts of strokes. A stroke is split where only part of it is affected.

import {
  addVectors,
  findRuns,
  getArcLengths,
  getBox,
  getCenter,
  getDiagonal,
  isInBox,
  isInPolygon,
} from "./geometry.js";
import { generateId, getFullSpan, isCaption, state } from "./state.js";

const WHOLE_STROKE_FRACTION = 0.85; // a lasso that holds this much of a stroke takes all of it
const MIN_PART_FRACTION = 0.5; // of the lasso's width; shorter parts are the ends of neighboring strokes
const MAX_STRETCH = 3; // a stroke is split where a point that stays follows one that moves farther than this

export const roundPoint = ([x, y, ...time]) => [Math.round(x * 10) / 10, Math.round(y * 10) / 10, ...time];

/** Returns the ink inside `polygon`. */
export function findLassoedInk(polygon) {
  const box = getBox(polygon);
  const minPartSize = MIN_PART_FRACTION * Math.min(box[2] - box[0], box[3] - box[1]);
  const isInside = (point) => isInBox(point, box) && isInPolygon(point, polygon);
  return [...state.elements.values()].flatMap((element) => {
    const { id, points } = element;
    if (isCaption(element)) return isInside(getCenter(getBox(points))) ? [getFullSpan(element)] : [];
    const runs = findRuns(points.map(isInside));
    if (!runs.length) return [];
    const lengths = getArcLengths(points);
    const insideLength = runs.reduce((sum, [first, last]) => sum + lengths[last] - lengths[first], 0);
    if (insideLength >= WHOLE_STROKE_FRACTION * lengths.at(-1)) return [getFullSpan(element)];
    return runs
      .filter(([first, last]) => getDiagonal(getBox(points.slice(first, last + 1))) >= minPartSize)
      .map((run) => [id, ...run]);
  });
}

/** Values for points of the page, as a map from element id to an array with one slot per point. */
export class PointMap extends Map {
  setSpan([id, first, last], getValue) {
    const { points } = state.elements.get(id);
    if (!this.has(id))
      this.set(
        id,
        Array.from(points, () => null),
      );
    for (let index = first; index <= last; index++) this.get(id)[index] = getValue(points[index], index);
  }

  /** Returns the fraction of the points of `ink` that have a value. */
  getCoverage(ink) {
    const values = ink.flatMap(
      ([id, first, last]) => this.get(id)?.slice(first, last + 1) ?? Array(last - first + 1).fill(null),
    );
    return values.filter(Boolean).length / (values.length || 1);
  }
}

/** Adds to `edit` the replacement of `element` by the parts `runs` of `points`. */
function replaceElement(edit, element, points, runs) {
  let id = element.id;
  edit.erased.push(element);
  for (const [index, [first, last]] of runs.entries()) {
    // The nearest free ids keep the parts in their place in the drawing order.
    while (index && (state.elements.has(id) || edit.added.some((added) => added.id === id))) id++;
    edit.added.push({ ...element, id, version: generateId(), points: points.slice(first, last + 1) });
    edit.origins.push({ stroke: id, source: [element.id, first, last] });
  }
}

/** Returns the edit that erases `ink`. */
export function createErasure(ink) {
  const [edit, erased] = [{ erased: [], added: [], origins: [] }, new PointMap()];
  for (const span of ink) erased.setSpan(span, () => true);
  for (const [id, flags] of erased) {
    const element = state.elements.get(id);
    const remainders = findRuns(flags.map((isErased) => !isErased)).filter(([first, last]) => first < last);
    replaceElement(edit, element, element.points, remainders);
  }
  return edit;
}

/** Returns the edit that adds a PointMap of [dx, dy] to the page's points. */
export function createDisplacement(offsets) {
  const edit = { erased: [], added: [], origins: [] };
  for (const [id, pointOffsets] of offsets) {
    const element = state.elements.get(id);
    const points = element.points.map((point, index) =>
      pointOffsets[index]
        ? roundPoint([...addVectors(point, pointOffsets[index]), ...point.slice(2)])
        : point,
    );
    const runs = [[0, 0]];
    for (let index = 1; index < points.length; index++) {
      const [previous, current] = [pointOffsets[index - 1], pointOffsets[index]];
      const isTorn = !previous !== !current && Math.hypot(...(previous ?? current)) > MAX_STRETCH;
      if (isTorn) runs.push([index, index]);
      else runs.at(-1)[1] = index;
    }
    replaceElement(edit, element, points, runs);
  }
  return edit;
}

/** Returns the spans that `ink` has become after `edit`. */
export function mapInk(ink, edit) {
  const originsById = Map.groupBy(edit.origins, ({ source }) => source[0]);
  return ink.flatMap((span) => {
    const parts = originsById
      .get(span[0])
      ?.map(({ stroke, source: [, start, end] }) => [
        stroke,
        Math.max(span[1], start) - start,
        Math.min(span[2], end) - start,
      ]);
    return parts?.filter(([, first, last]) => first <= last) ?? [span];
  });
}
