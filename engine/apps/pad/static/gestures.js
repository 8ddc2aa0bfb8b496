// Routes pen, touch and mouse events on the surface to gestures, and rejects a resting palm.

import { panBy, zoomBy } from "./camera.js";
import { getById } from "./dom.js";
import { addVectors, clamp, getDistance, subtractVectors } from "./geometry.js";
import { setState, state } from "./state.js";
import { getScreenPoint, startDrawing, startErasing, startPanning, startSelecting } from "./tools.js";

const PALM_MILLISECONDS = 600; // a touch this soon after the pen is the hand that holds it
const PINCH_MILLISECONDS = 300; // a second finger this soon after the first means that neither was drawing
const [MIDDLE_BUTTON, RIGHT_BUTTON, ERASER_BUTTON] = [1, 2, 5];
const [WHEEL_LINE_PIXELS, MAX_WHEEL_ZOOM_PIXELS] = [20, 25];
const TOOLS = { pen: startDrawing, eraser: startErasing, select: startSelecting, hand: startPanning };

const surface = getById("surface");
const touches = new Map(); // from pointer id to screen point
let [gesture, lastPenTime, isSpaceDown] = [null, -Infinity, false];

export const isTextField = (target) => Boolean(target.closest?.("input, textarea, select"));

function startGesture(event) {
  const isFingerBesidePen =
    event.pointerType === "touch" && lastPenTime > -Infinity && state.tool !== "select";
  if (isSpaceDown || event.button === MIDDLE_BUTTON || isFingerBesidePen) return startPanning(event);
  return event.button === ERASER_BUTTON ? startErasing(event) : TOOLS[state.tool](event);
}

export function endGesture({ isCancelled = false } = {}) {
  const ended = gesture;
  if (!ended) return;
  gesture = null;
  ended.cleanUp?.();
  Object.assign(state, {
    isPointerDown: false,
    hiddenIds: state.hiddenIds.size ? new Set() : state.hiddenIds,
  });
  if (!isCancelled) ended.commit?.();
  setState();
}

/** Ends the gesture of another pointer. That of a finger is undone, unless it is clearly a stroke. */
function interruptGesture(event) {
  const { start, isSubstantial } = gesture;
  const isStroke =
    event.pointerType !== "pen" &&
    event.timeStamp - start.timeStamp > PINCH_MILLISECONDS &&
    isSubstantial?.();
  endGesture({ isCancelled: start.pointerType === "touch" && !isStroke });
}

function applyPinch(event) {
  const [previous, current] = [touches.get(event.pointerId), getScreenPoint(event)];
  const [, other] = touches.entries().find(([id]) => id !== event.pointerId);
  panBy(...subtractVectors(current, previous).map((value) => value / 2));
  const middle = addVectors(current, other).map((value) => value / 2);
  zoomBy(Math.max(getDistance(current, other), 1) / Math.max(getDistance(previous, other), 1), middle);
}

surface.addEventListener("pointerdown", (event) => {
  if (!state.pageId || event.button === RIGHT_BUTTON) return;
  event.preventDefault();
  if (event.pointerType === "touch") {
    const isOtherDeviceDown = gesture && gesture.start.pointerType !== "touch";
    if (isOtherDeviceDown || event.timeStamp - lastPenTime < PALM_MILLISECONDS) return;
    touches.set(event.pointerId, getScreenPoint(event));
  } else if (event.pointerType === "pen") {
    lastPenTime = event.timeStamp;
    touches.clear();
  }
  document.activeElement?.blur();
  if (gesture) interruptGesture(event);
  if (touches.size > 1) return;
  gesture = { ...startGesture(event), start: event };
  if (event.isTrusted) surface.setPointerCapture(event.pointerId);
  setState({ isPointerDown: true });
  gesture.move(event);
  gesture.render?.();
});

addEventListener("pointermove", (event) => {
  if (event.pointerType === "pen") lastPenTime = event.timeStamp;
  if (touches.has(event.pointerId)) {
    if (touches.size === 2) applyPinch(event);
    touches.set(event.pointerId, getScreenPoint(event));
  }
  if (gesture?.start.pointerId !== event.pointerId) return;
  const coalesced = event.getCoalescedEvents?.() ?? [];
  for (const sample of coalesced.length ? coalesced : [event]) gesture.move(sample);
  gesture.render?.();
});

for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, (event) => {
    touches.delete(event.pointerId);
    if (gesture?.start.pointerId !== event.pointerId) return;
    // The system cancels a touch that it takes for a palm. Any real stroke is kept.
    const isPalm = type === "pointercancel" && event.pointerType === "touch" && !gesture.isSubstantial?.();
    endGesture({ isCancelled: isPalm });
  });
}

surface.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    const [dx, dy] = [event.deltaX, event.deltaY].map((delta) =>
      event.deltaMode ? WHEEL_LINE_PIXELS * delta : delta,
    );
    const zoomFactor = Math.exp(-clamp(dy, -MAX_WHEEL_ZOOM_PIXELS, MAX_WHEEL_ZOOM_PIXELS) / 100);
    if (event.ctrlKey || event.metaKey) zoomBy(zoomFactor, getScreenPoint(event));
    else panBy(-dx, -dy);
  },
  { passive: false },
);

surface.addEventListener("contextmenu", (event) => event.preventDefault());
addEventListener("keydown", (event) => (isSpaceDown ||= event.key === " " && !isTextField(event.target)));
addEventListener("keyup", (event) => (isSpaceDown &&= event.key !== " "));
addEventListener("blur", () => (isSpaceDown = false));
