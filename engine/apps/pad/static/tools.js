// The gestures. Each has `move(event)`, and may have `render()`, `commit()`, `cleanUp()` and `isSubstantial()`.

import { camera, panBy, toPagePoint } from "./camera.js";
import { getById } from "./dom.js";
import {
  formatPath,
  getBox,
  getBoxOfLines,
  getDistance,
  isInBox,
  isNearLine,
  sampleLine,
  subtractVectors,
} from "./geometry.js";
import { performEdit } from "./history.js";
import { findLassoedInk, mapInk, roundPoint } from "./ink-edits.js";
import { findLabeledSymbol } from "./labels.js";
import { planMove } from "./moving.js";
import { createElementNode, findSymbolAt } from "./rendering.js";
import {
  EMPTY_SELECTION,
  generateId,
  getKind,
  getLassoedInk,
  getSelectedInk,
  getSelectedSymbols,
  getSpanPoints,
  isCaption,
  selectSymbols,
  setState,
  state,
} from "./state.js";

const [TAP_PIXELS, HIT_PIXELS, RESTING_FINGER_PIXELS, TOUCH_TARGET_PIXELS] = [4, 9, 20, 44];
const MAX_STROKE_POINTS = 20_000; // a longer stroke continues as another

export const getScreenPoint = (event) => [event.clientX, event.clientY];
const getPagePoint = (event) => toPagePoint(getScreenPoint(event));
const getHitDistance = () => HIT_PIXELS / camera.zoom;
const staysWithin = (points, pixels) =>
  points.every((point) => getDistance(point, points[0]) * camera.zoom < pixels);

/** Returns the symbol whose label the event is on. For a finger, labels are as large as a touch target. */
const getTappedLabel = (event) =>
  event.target.symbol ??
  (event.pointerType === "touch"
    ? findLabeledSymbol(getScreenPoint(event), TOUCH_TARGET_PIXELS / 2)
    : undefined);

export function startDrawing(start) {
  let points = [];
  const addStroke = () => performEdit({ added: [{ id: generateId(), version: 0, points }] });
  return {
    move(event) {
      const time = Math.round(performance.timeOrigin + event.timeStamp - state.timeOrigin);
      const point = roundPoint([...getPagePoint(event), time]);
      if (points.length && !getDistance(point, points.at(-1))) return;
      if (points.push(point) === MAX_STROKE_POINTS) {
        addStroke();
        points = [point];
      }
    },
    render: () => getById("wet-ink").setAttribute("d", formatPath(points)),
    cleanUp: () => getById("wet-ink").removeAttribute("d"),
    isSubstantial: () => !staysWithin(points, RESTING_FINGER_PIXELS),
    commit() {
      // A tap on a label selects it, as does a click on a shape. Any other tap deselects, or draws a dot.
      if (staysWithin(points, TAP_PIXELS)) {
        const clicked =
          start.pointerType === "mouse" ? findSymbolAt(points[0], getHitDistance() / 2, false) : null;
        // A transcription lies where the user is writing, so there a pen or a finger dots an i.
        const labeled = getTappedLabel(start);
        const isDot = labeled && getKind(labeled) === "writing" && start.pointerType !== "mouse";
        const symbol =
          (!isDot && labeled) || (clicked && ["node", "link"].includes(getKind(clicked)) && clicked);
        if (symbol || getSelectedInk().length) return selectSymbols(symbol ? [symbol] : []);
      }
      state.selection = EMPTY_SELECTION;
      addStroke();
    },
  };
}

/** Elements are only hidden until the gesture ends, since it may turn out to be a pinch. */
export function startErasing(start) {
  const erased = new Set();
  let previous = getPagePoint(start);
  return {
    move(event) {
      const samples = sampleLine([previous, getPagePoint(event)], getHitDistance());
      previous = getPagePoint(event);
      const isHit = (element) =>
        samples.some((point) =>
          isCaption(element)
            ? isInBox(point, getBox(element.points))
            : isNearLine(point, element.points, getHitDistance()),
        );
      for (const element of state.elements.values()) if (isHit(element)) erased.add(element);
    },
    render() {
      if (erased.size > state.hiddenIds.size)
        setState({ hiddenIds: new Set(erased.values().map(({ id }) => id)) });
    },
    commit: () => erased.size && performEdit({ erased: [...erased] }),
  };
}

function selectAtTap(start) {
  const symbol = getTappedLabel(start) ?? findSymbolAt(getPagePoint(start), getHitDistance(), true);
  selectSymbols([...(start.shiftKey ? getSelectedSymbols() : []), ...(symbol ? [symbol] : [])]);
}

function startLasso(start) {
  const points = [];
  return {
    move: (event) => points.push(getPagePoint(event)),
    render: () => getById("lasso").setAttribute("d", formatPath(points)),
    cleanUp: () => getById("lasso").removeAttribute("d"),
    commit() {
      if (staysWithin(points, TAP_PIXELS)) return selectAtTap(start);
      const ink = [...(start.shiftKey ? getLassoedInk() : []), ...findLassoedInk(points)];
      setState({ selection: { anchors: [], ink } });
    },
  };
}

function startMoving(start) {
  const [origin, createEdit] = [getPagePoint(start), planMove(getSelectedInk())];
  let [offset, edit] = [[0, 0], null];
  return {
    move: (event) => (offset = subtractVectors(getPagePoint(event), origin)),
    render() {
      if (!edit && Math.hypot(...offset) * camera.zoom < TAP_PIXELS) return;
      edit = createEdit(offset);
      getById("preview").replaceChildren(...edit.added.map(createElementNode));
      if (!state.hiddenIds.size) setState({ hiddenIds: new Set(edit.erased.map(({ id }) => id)) });
    },
    cleanUp: () => getById("preview").replaceChildren(),
    commit() {
      if (!edit) return selectAtTap(start);
      state.selection = {
        anchors: mapInk(state.selection.anchors, edit),
        ink: mapInk(getLassoedInk(), edit),
      };
      performEdit(edit);
    },
  };
}

/** A drag that starts on the selection moves it. Any other is a lasso. */
export function startSelecting(start) {
  const box = getBoxOfLines(getSelectedInk().map(getSpanPoints));
  const isOnSelection = !start.shiftKey && isInBox(getPagePoint(start), box, getHitDistance());
  return isOnSelection ? startMoving(start) : startLasso(start);
}

export function startPanning(start) {
  let previous = getScreenPoint(start);
  return {
    move(event) {
      panBy(...subtractVectors(getScreenPoint(event), previous));
      previous = getScreenPoint(event);
    },
    commit() {
      const isTap = getDistance(previous, getScreenPoint(start)) < TAP_PIXELS;
      const symbol = isTap && getTappedLabel(start);
      if (symbol) selectSymbols([symbol]);
    },
  };
}
