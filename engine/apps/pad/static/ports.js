// Keeps ink safe when the next server listens on another port, whose pages cannot see this port's IndexedDB.
// Cookies are shared between ports, so they say which port has unsaved changes and which has a server.
// A service worker serves recovery.html on the old port, so a frame can fetch the changes without a server.

import { createElement, showError } from "./dom.js";
import { sendChanges } from "./outbox.js";
import { DATABASE_NAME } from "./storage.js";

const RECOVERY_PATH = "/inklogic-recovery/";
const RECOVERY_TIMEOUT_MILLISECONDS = 15_000;
const [UNSAVED_SECONDS, ANNOUNCEMENT_SECONDS] = [400 * 24 * 3600, 4];

const ownPort = location.port || "80";
const failedPorts = new Set();
let hasRecoveryWorker = false;

function setCookie(name, value, maxAge) {
  document.cookie = `${DATABASE_NAME}.${name}=${value}; Path=${location.pathname}; Max-Age=${maxAge}; SameSite=Strict`;
}

/** Returns [name, value] of this pad's cookies. */
const readCookies = () =>
  document.cookie
    .split("; ")
    .filter((cookie) => cookie.startsWith(`${DATABASE_NAME}.`))
    .map((cookie) => cookie.slice(DATABASE_NAME.length + 1).split("="));

export const markUnsaved = () =>
  setCookie(ownPort, hasRecoveryWorker ? "recoverable" : "unsaved", UNSAVED_SECONDS);

export function markServerReachable() {
  setCookie(ownPort, "", 0);
  setCookie("server", ownPort, ANNOUNCEMENT_SECONDS);
}

/** Returns another port on which a tab has just reached this pad, if any. */
export const findOtherServerPort = () =>
  readCookies().find(([name, port]) => name === "server" && port !== ownPort)?.[1];

/** Browsers allow service workers on loopback, but not on a network address over HTTP. */
export async function installRecoveryWorker() {
  if (!navigator.serviceWorker) return;
  const url = `${RECOVERY_PATH}recovery-worker.js`;
  const policy = globalThis.trustedTypes?.createPolicy("recovery", { createScriptURL: () => url });
  const { active, installing } = await navigator.serviceWorker.register(policy?.createScriptURL("") ?? url);
  if (!active) await new Promise((resolve) => installing.addEventListener("statechange", resolve));
  hasRecoveryWorker = installing?.state !== "redundant";
}

/** Resolves to whether the frame delivered the changes that wait on `port`. */
async function recoverFromPort(port) {
  const origin = `http://${location.hostname}:${port}`;
  const frame = createElement("iframe", { hidden: true, src: `${origin}${RECOVERY_PATH}recovery.html` });
  const { port1: channel, port2: frameChannel } = new MessageChannel();
  const receiveReply = () =>
    new Promise((resolve) => {
      channel.onmessage = ({ data }) => resolve(data);
      setTimeout(resolve, RECOVERY_TIMEOUT_MILLISECONDS);
    });
  frame.onload = () => frame.contentWindow.postMessage(DATABASE_NAME, origin, [frameChannel]);
  document.body.append(frame);
  try {
    const changes = await receiveReply();
    if (!changes) return false;
    const saved = [];
    await sendChanges(changes, ({ tab, sequence }) => saved.push([tab, sequence]));
    channel.postMessage(saved);
    await receiveReply();
    return true;
  } finally {
    frame.remove();
  }
}

export async function recoverFromOtherPorts() {
  for (const [port, status] of readCookies()) {
    if (!/^\d+$/.test(port) || port === ownPort || failedPorts.has(port)) continue;
    if (status === "recoverable" && (await recoverFromPort(port))) setCookie(port, "", 0);
    else {
      failedPorts.add(port);
      showError(
        `This browser has unsaved ink from port ${port}. Run ‘inklogic pad --port ${port}’ to get it.`,
      );
    }
  }
}
