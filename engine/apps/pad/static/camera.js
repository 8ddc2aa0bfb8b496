// Pan and zoom. They are stored for each page, with the choice of ink or neat view.

import { getById } from "./dom.js";
import { clamp, getBoxOfLines, getCenter, isInBox } from "./geometry.js";
import { setState, state, subscribeTo } from "./state.js";
import { readStore, tryWriteStore } from "./storage.js";

const [MIN_ZOOM, MAX_ZOOM] = [0.02, 5];
const GRID_PITCH = 24;
const MAX_FIT_MARGIN = 40;
const STORE_DELAY_MILLISECONDS = 100;

let [pendingView, storeTimer] = [null, null];

export const camera = { x: 0, y: 0, zoom: 1 };
export const toPagePoint = ([x, y]) => [(x - camera.x) / camera.zoom, (y - camera.y) / camera.zoom];

export function storeView() {
  const view = pendingView;
  pendingView = null;
  if (view) tryWriteStore("views", (store) => store.put(view));
}

function scheduleStoreView() {
  if (!state.pageId) return;
  if (pendingView?.page !== state.pageId) storeView();
  pendingView = { page: state.pageId, camera: { ...camera }, isNeat: state.isNeat };
  clearTimeout(storeTimer);
  storeTimer = setTimeout(storeView, STORE_DELAY_MILLISECONDS);
}

/** Resolves to { camera, isNeat }, or to undefined for a page that this browser has not shown. */
export async function loadView(pageId) {
  storeView();
  return (await readStore("views", IDBKeyRange.only([pageId])))[0];
}

export function setCamera(changes) {
  const { x, y, zoom } = Object.assign(camera, changes);
  const pitch = GRID_PITCH * zoom * 2 ** -Math.round(Math.log2(zoom));
  getById("world").setAttribute("transform", `translate(${x} ${y}) scale(${zoom})`);
  getById("labels").style.transform = `translate(${x}px, ${y}px) scale(${zoom})`;
  for (const [name, value] of Object.entries({ x: `${x}px`, y: `${y}px`, pitch: `${pitch}px`, zoom })) {
    getById("surface").style.setProperty(`--${name}`, value);
  }
  getById("fit").textContent = `${Math.round(100 * zoom)}%`;
  scheduleStoreView();
  setState();
}

export const panBy = (dx, dy) => setCamera({ x: camera.x + dx, y: camera.y + dy });

/** Shows `pagePoint` at `screenPoint`. */
function alignCamera(pagePoint, screenPoint, requestedZoom) {
  const zoom = clamp(requestedZoom, MIN_ZOOM, MAX_ZOOM);
  setCamera({ zoom, x: screenPoint[0] - pagePoint[0] * zoom, y: screenPoint[1] - pagePoint[1] * zoom });
}

export const zoomBy = (factor, screenPoint = [innerWidth / 2, innerHeight / 2]) =>
  alignCamera(toPagePoint(screenPoint), screenPoint, camera.zoom * factor);

/** Returns the box on the screen that no toolbar or panel covers. */
function getFreeArea() {
  let [top, right, bottom] = [0, innerWidth, innerHeight];
  for (const bar of document.querySelectorAll(".bar")) {
    const box = bar.getBoundingClientRect();
    if (box.bottom < innerHeight / 2) top = Math.max(top, box.bottom);
    else bottom = Math.min(bottom, box.top);
  }
  if (!getById("inspector").hidden) {
    const box = getById("inspector").getBoundingClientRect();
    if (box.left > innerWidth / 4) right = box.left;
    else bottom = Math.min(bottom, box.top);
  }
  return [0, top, right, bottom];
}

/** Centers `box` in the free area, at the largest zoom up to `maxZoom` at which it fits. */
export function showBox(box, maxZoom) {
  const area = getFreeArea();
  const zooms = [0, 1].map((axis) => {
    const available = area[axis + 2] - area[axis];
    return (available - 2 * Math.min(MAX_FIT_MARGIN, available / 10)) / (box[axis + 2] - box[axis]);
  });
  alignCamera(getCenter(box), getCenter(area), Math.min(maxZoom, ...zooms));
}

const getPageBox = () => getBoxOfLines([...state.elements.values()].map(({ points }) => points));

export function fitPage() {
  if (state.elements.size) showBox(getPageBox(), 1);
  else setCamera({ x: 0, y: 0, zoom: 1 });
}

/** Shows the page at its own coordinates if all of it is visible there, or else fits it. */
export function resetCamera() {
  const [box, area] = [getPageBox(), getFreeArea()];
  if (isInBox(box.slice(0, 2), area) && isInBox(box.slice(2), area)) setCamera({ x: 0, y: 0, zoom: 1 });
  else fitPage();
}

subscribeTo(() => [state.isNeat], scheduleStoreView);
