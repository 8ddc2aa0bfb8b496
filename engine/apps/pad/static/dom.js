// DOM helpers. Nothing is built from markup, so users' text stays text.

const TOAST_MILLISECONDS = 8000;
let toastTimer;

export const getById = (id) => document.getElementById(id);
export const formatCount = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function createElement(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function createSvgElement(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** Returns a button that closes its menu and calls `action`. */
export function createMenuItem(action, ...children) {
  const onclick = reportErrors(async ({ currentTarget }) => {
    currentTarget.closest("[popover]").hidePopover();
    await action();
  });
  return createElement("button", { onclick }, ...children);
}

/** `options` is a list of [value, text]. */
export function setOptions(select, options, selectedValue) {
  select.replaceChildren(...options.map(([value, text]) => new Option(text, value)));
  select.value = selectedValue;
}

/**
 * Returns a function that sets the children of `parent` from a list of [key, createNode].
 * Only new keys create nodes, so that a stroke costs little on a full page.
 */
export function createKeyedLayer(parent) {
  let nodes = new Map();
  return (entries) => {
    const previous = nodes;
    nodes = new Map();
    for (const [key, createNode] of entries) {
      if (!nodes.has(key)) nodes.set(key, previous.get(key) ?? parent.appendChild(createNode()));
    }
    for (const [key, node] of previous) if (!nodes.has(key)) node.remove();
  };
}

/** With `undo`, the message has an Undo button that calls it. */
export function showToast(message, { isError = false, undo = null } = {}) {
  const toast = getById("toast");
  const hideToast = () => (toast.hidden = true);
  getById("toast-message").textContent = message;
  getById("toast-undo").hidden = !undo;
  getById("toast-undo").onclick = reportErrors(async () => {
    hideToast();
    await undo();
  });
  toast.classList.toggle("error", isError);
  toast.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(hideToast, TOAST_MILLISECONDS);
}

export const showError = (message) => showToast(message, { isError: true });

/** Wraps an async event handler so that the user sees its failure. */
export const reportErrors = (handler) => (event) => handler(event).catch((error) => showError(error.message));
