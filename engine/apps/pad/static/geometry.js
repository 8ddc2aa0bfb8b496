// Points are [x, y] or [x, y, time]. Boxes are [left, top, right, bottom].

const boxCache = new WeakMap();

export const clamp = (value, min, max) => Math.max(min, Math.min(max, value));
export const getDistance = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);
export const getCenter = ([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2];
export const addVectors = (point, offset, factor = 1) => [
  point[0] + factor * offset[0],
  point[1] + factor * offset[1],
];
export const subtractVectors = (point, origin) => addVectors(point, origin, -1);

/** The result is cached, so `points` must not change afterwards. */
export function getBox(points) {
  if (!boxCache.has(points)) {
    const box = [Infinity, Infinity, -Infinity, -Infinity];
    for (const [x, y] of points) {
      box[0] = Math.min(box[0], x);
      box[1] = Math.min(box[1], y);
      box[2] = Math.max(box[2], x);
      box[3] = Math.max(box[3], y);
    }
    boxCache.set(points, box);
  }
  return boxCache.get(points);
}

export const getBoxOfLines = (lines) =>
  getBox(lines.map(getBox).flatMap((box) => [box.slice(0, 2), box.slice(2)]));
export const getDiagonal = ([left, top, right, bottom]) => Math.hypot(right - left, bottom - top);
export const isInBox = ([x, y], [left, top, right, bottom], margin = 0) =>
  left - margin <= x && x <= right + margin && top - margin <= y && y <= bottom + margin;

/** Returns the item with the lowest score, or undefined if no score is finite. */
export function findMinimum(items, getScore) {
  let [best, bestScore] = [undefined, Infinity];
  for (const item of items) {
    const score = getScore(item);
    if (score < bestScore) [best, bestScore] = [item, score];
  }
  return best;
}

/** Returns the distance from `point` to a polyline, or Infinity if its box is farther than `maxDistance`. */
export function getDistanceToLine(point, points, maxDistance = Infinity) {
  if (!isInBox(point, getBox(points), maxDistance)) return Infinity;
  return points.reduce((minimum, start, index) => {
    const [dx, dy] = subtractVectors(points[index + 1] ?? start, start);
    const projection = ((point[0] - start[0]) * dx + (point[1] - start[1]) * dy) / (dx * dx + dy * dy || 1);
    return Math.min(minimum, getDistance(point, addVectors(start, [dx, dy], clamp(projection, 0, 1))));
  }, Infinity);
}

export const isNearLine = (point, points, maxDistance) =>
  getDistanceToLine(point, points, maxDistance) <= maxDistance;

/** Returns points along a polyline, at most `step` apart. */
export function sampleLine(points, step) {
  return points.flatMap((start, index) => {
    const offset = subtractVectors(points[index + 1] ?? start, start);
    const count = Math.ceil(Math.hypot(...offset) / step) || 1;
    return Array.from({ length: count }, (_, sample) => addVectors(start, offset, sample / count));
  });
}

/** Returns the cumulative length at each point. */
export function getArcLengths(points) {
  let length = 0;
  return points.map((point, index) => (length += getDistance(points[index - 1] ?? point, point)));
}

export function isInPolygon([x, y], polygon) {
  return polygon.reduce((isInside, [startX, startY], index) => {
    const [endX, endY] = polygon.at(index - 1);
    const crosses =
      startY > y !== endY > y && x < startX + ((y - startY) * (endX - startX)) / (endY - startY);
    return isInside !== crosses;
  }, false);
}

/** Returns [first, last] of each maximal run of indices for which `flags` is truthy. */
export function findRuns(flags) {
  const runs = [];
  for (const [index, flag] of flags.entries()) {
    if (!flag) continue;
    if (runs.at(-1)?.[1] === index - 1) runs.at(-1)[1] = index;
    else runs.push([index, index]);
  }
  return runs;
}

/** Returns SVG path data. The final segment of zero length makes a lone point show as a dot. */
export const formatPath = (points) =>
  points.length ? `M${points.map(([x, y]) => `${x} ${y}`).join("L")}l0 0` : "";
