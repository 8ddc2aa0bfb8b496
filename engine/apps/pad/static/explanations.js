// Shows why the selected symbol has its label, or not another. Pointing at a sentence highlights its ink.

import { createElement, createSvgElement, getById } from "./dom.js";
import { formatPath } from "./geometry.js";
import { highlightRemark } from "./rendering.js";
import { getRemainingInk, getSelectedSymbols } from "./state.js";
import { callPageAction } from "./sync.js";

const latestRequests = new Map(); // by the id of the container

function createRemarkNode(remark, isOpen) {
  const showInk = () => highlightRemark(remark);
  const hideInk = () => highlightRemark(null);
  const properties = {
    className: remark.isFlaw ? "remark flaw" : "remark",
    tabIndex: 0,
    onpointerenter: showInk,
    onfocus: showInk,
    onpointerleave: ({ pointerType }) => pointerType === "touch" || hideInk(),
    onblur: hideInk,
  };
  const content = [remark.text];
  if (remark.location) content.push(" ", createElement("small", {}, remark.location));
  if (remark.paths?.length) {
    const prototype = createSvgElement("path", { d: remark.paths.map(formatPath).join("") });
    content.push(createSvgElement("svg", { viewBox: "0 0 1 1" }, prototype));
  }
  if (!remark.children.length) return createElement("p", properties, ...content);
  const children = remark.children.map((child) => createRemarkNode(child, false));
  return createElement(
    "details",
    { open: isOpen },
    createElement("summary", properties, ...content),
    ...children,
  );
}

/** Replaces an explanation by `placeholder`, and discards any reply that is still to come. */
export function clearExplanation(containerId, placeholder = "") {
  latestRequests.delete(containerId);
  highlightRemark(null);
  getById(containerId).replaceChildren(...(placeholder ? [createElement("p", {}, placeholder)] : []));
}

/** With `label`, the explanation is why the symbol does not have that label. */
export async function showExplanation(containerId, label = null) {
  const request = { ink: getRemainingInk(getSelectedSymbols()[0]), label };
  clearExplanation(containerId, "Working it out…");
  latestRequests.set(containerId, request);
  const nodes = await callPageAction("explain_symbol", request).then(
    // The last remark holds the details, which start folded.
    ({ remarks }) =>
      remarks.map((remark, index) => createRemarkNode(remark, !index || index < remarks.length - 1)),
    (error) => [createElement("p", {}, error.message)],
  );
  if (latestRequests.get(containerId) === request) getById(containerId).replaceChildren(...nodes);
}
