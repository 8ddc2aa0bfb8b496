// Positions labels beside their symbols. All lengths are screen pixels, measured from the page's origin.
// A label never covers another label or the end of a link, and a link's label is never inside a node.

import { getBoxOfLines, getCenter, isInBox, sampleLine } from "./geometry.js";

const CELL_SIZE = 4;
const GAPS = [5, 14, 28, 48]; // between a symbol and its label, tried in turn
const MAX_ADJACENT_GAP = 14; // a label that is farther away needs a leader line
const COST_PER_GAP_PIXEL = 0.5; // a covered cell of ink costs 1
const LINE_FRACTIONS = [0.5, 0.35, 0.65, 0.2, 0.8];

const toCell = (coordinate) => Math.floor(coordinate / CELL_SIZE);
const getCellKey = (column, row) => column * 2 ** 24 + row;
const cellCache = new WeakMap();

function getLineCells(points, zoom) {
  if (cellCache.get(points)?.zoom !== zoom) {
    const samples = sampleLine(points, CELL_SIZE / zoom);
    cellCache.set(points, {
      zoom,
      cells: samples.map(([x, y]) => getCellKey(toCell(x * zoom), toCell(y * zoom))),
    });
  }
  return cellCache.get(points).cells;
}

function getBoxCells([left, top, right, bottom]) {
  const cells = [];
  for (let column = toCell(left); column <= toCell(right); column++) {
    for (let row = toCell(top); row <= toCell(bottom); row++) cells.push(getCellKey(column, row));
  }
  return cells;
}

const getBoxAround = ([x, y], [width, height]) => [
  x - width / 2,
  y - height / 2,
  x + width / 2,
  y + height / 2,
];
const doBoxesOverlap = (one, other) =>
  one[0] < other[2] && other[0] < one[2] && one[1] < other[3] && other[1] < one[3];

/** Yields [center of the label, point on the symbol], the preferred ones first. */
function* generateCandidates(lines, isLine, [width, height], gap) {
  const [dx, dy] = [width / 2 + gap, height / 2 + gap];
  if (isLine) {
    const samples = lines.map((points) => sampleLine(points, CELL_SIZE));
    const longest = samples.reduce((best, points) => (points.length > best.length ? points : best));
    for (const fraction of LINE_FRACTIONS) {
      const [x, y] = longest[Math.floor(longest.length * fraction)];
      for (const center of [
        [x + dx, y],
        [x - dx, y],
        [x, y - dy],
        [x, y + dy],
      ])
        yield [center, [x, y]];
    }
    return;
  }
  const box = getBoxOfLines(lines);
  const [left, top, right, bottom] = box;
  const [middleX, middleY] = getCenter(box);
  const columns = [left + width / 2, left, left - width / 2, right - width / 2, right, right + width / 2];
  for (const x of columns)
    yield [
      [x, top - dy],
      [middleX, top],
    ];
  yield [
    [left - dx, middleY],
    [left, middleY],
  ];
  yield [
    [right + dx, middleY],
    [right, middleY],
  ];
  for (const x of columns)
    yield [
      [x, bottom + dy],
      [middleX, bottom],
    ];
}

export class LabelLayout {
  #zoom;
  #nodeBoxes;
  #inkCells = new Set();
  #blockedCells = new Set();

  /** All arguments but `zoom` are in page coordinates. `linkEnds` is a list of [point, diameter]. */
  constructor(zoom, inkLines, nodeBoxes, linkEnds) {
    this.#zoom = zoom;
    this.#nodeBoxes = nodeBoxes.map((box) => this.#toPixels(box));
    for (const points of inkLines) for (const cell of getLineCells(points, zoom)) this.#inkCells.add(cell);
    for (const [point, diameter] of linkEnds) {
      this.#block(getBoxAround(this.#toPixels(point), this.#toPixels([diameter, diameter])));
    }
  }

  #toPixels = (coordinates) => coordinates.map((coordinate) => coordinate * this.#zoom);
  #toPage = (coordinates) => coordinates.map((coordinate) => coordinate / this.#zoom);

  #block(box) {
    for (const cell of getBoxCells(box)) this.#blockedCells.add(cell);
  }

  /** Reserves room for a label. Returns { center, leaderEnd? } in page coordinates, or null if there is none. */
  place(pageLines, isLine, size) {
    const lines = pageLines.map((points) => points.map(([x, y]) => this.#toPixels([x, y])));
    const ownBox = getBoxOfLines(lines);
    const surroundings = getBoxAround(
      getCenter(ownBox),
      [0, 1].map((axis) => ownBox[axis + 2] - ownBox[axis] + 2 * (size[axis] + GAPS.at(-1))),
    );
    const enclosesSymbol = (box) =>
      isInBox(ownBox.slice(0, 2), box, 0.1) && isInBox(ownBox.slice(2), box, 0.1);
    const obstacles = this.#nodeBoxes.filter(
      (box) => doBoxesOverlap(box, surroundings) && !enclosesSymbol(box),
    );
    let best = { cost: Infinity };
    for (const gap of GAPS) {
      for (const [center, anchor] of generateCandidates(lines, isLine, size, gap)) {
        if (best.cost <= COST_PER_GAP_PIXEL * gap) break;
        const box = getBoxAround(center, size);
        const cells = getBoxCells(box);
        if (obstacles.some((obstacle) => doBoxesOverlap(obstacle, box))) continue;
        if (cells.some((cell) => this.#blockedCells.has(cell))) continue;
        const cost = COST_PER_GAP_PIXEL * gap + cells.filter((cell) => this.#inkCells.has(cell)).length;
        if (cost < best.cost) best = { cost, box, center, anchor, gap };
      }
    }
    if (!best.box) return null;
    this.#block(best.box);
    return {
      center: this.#toPage(best.center),
      leaderEnd: best.gap > MAX_ADJACENT_GAP ? this.#toPage(best.anchor) : null,
    };
  }
}
