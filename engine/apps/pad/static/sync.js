// Synchronizes the tab with the server: it saves, requests a provisional result, and a final one when idle.

import { callServer, ServerUnreachableError } from "./api.js";
import { showError } from "./dom.js";
import { flushOtherTabs, flushOutbox, isOutboxDurable, isOutboxEmpty } from "./outbox.js";
import { findOtherServerPort, markServerReachable, markUnsaved, recoverFromOtherPorts } from "./ports.js";
import { EMPTY_RESULT, isUpToDate, setState, state } from "./state.js";

const [IDLE_MILLISECONDS, MAX_EXTRA_IDLE_MILLISECONDS] = [500, 5000];

let [isRecognizing, nextRequest, idleTimer, finalMilliseconds, knownRevision] = [false, null, null, 0, null];
let unappliedMessages = null; // of the last final result for this page

export const indexElements = (elements) => new Map(elements.map((element) => [element.id, element]));

function reportSaveError(error) {
  if (!isOutboxEmpty()) markUnsaved();
  setState({ saveError: error });
}

/** Resolves once every change so far is on the server's disk. */
export async function saveChanges() {
  try {
    await flushOutbox();
  } catch (error) {
    reportSaveError(error);
    throw error;
  }
}

/** Saves, and then calls an action on the open page. */
export async function callPageAction(action, request) {
  const page = state.pageId;
  await saveChanges();
  return callServer(action, { page, ...request });
}

export function notifyEdited({ isFinal = false } = {}) {
  setState({ editCount: state.editCount + 1 });
  saveChanges().then(
    () => requestRecognition(isFinal),
    () => {}, // the status line shows the error
  );
}

/** One request runs at a time; a later one replaces any that is waiting. */
export async function requestRecognition(isFinal) {
  nextRequest = { isFinal };
  if (isRecognizing) return;
  isRecognizing = true;
  while (nextRequest) {
    const [request, pageId] = [{ ...nextRequest, isNeat: state.isNeat }, state.pageId];
    nextRequest = null;
    await fetchResult(request).catch((error) => {
      if (error instanceof ServerUnreachableError || !isOutboxEmpty() || pageId !== state.pageId) return;
      setState({ result: EMPTY_RESULT, recognitionError: error });
    });
  }
  isRecognizing = false;
  if (!state.recognitionError) scheduleFinalRecognition();
}

async function fetchResult(request) {
  const { pageId, editCount } = state;
  const startTime = performance.now();
  const reply = await callPageAction("recognize_page", request);
  if (pageId !== state.pageId) return;
  const result = { ...EMPTY_RESULT, ...reply, versions: new Map(reply.versions) };
  if (result.neat) result.neat.pathsBySymbol = Map.groupBy(result.neat.paths, ({ symbol }) => symbol);
  if (result.isFinal) finalMilliseconds = performance.now() - startTime;
  const hasSameElements =
    result.versions.size === state.elements.size &&
    result.versions.entries().every(([id, version]) => state.elements.get(id)?.version === version);
  if (!hasSameElements && editCount === state.editCount) {
    const { elements } = await callServer("open_page", { page: pageId }); // another tab has edited the page
    if (pageId !== state.pageId) return;
    if (editCount === state.editCount && !state.isPointerDown) state.elements = indexElements(elements);
  }
  knownRevision = result.revision;
  if (result.isFinal) announceUnapplied(result.unapplied);
  setState({ result, recognizedEditCount: editCount, recognitionError: null });
}

function announceUnapplied(unapplied) {
  const messages = unapplied.map(({ text }) => text);
  const known = unappliedMessages?.pageId === state.pageId ? unappliedMessages.messages : messages;
  const added = messages.length > known.length && messages.find((message) => !known.includes(message));
  if (added) showError(added[0].toUpperCase() + added.slice(1));
  unappliedMessages = { pageId: state.pageId, messages };
}

/** A final run delays the next provisional one, so a slow page waits for a longer pause. */
function scheduleFinalRecognition() {
  clearTimeout(idleTimer);
  if (isUpToDate() || state.saveError) return;
  idleTimer = setTimeout(
    () => (state.isPointerDown ? scheduleFinalRecognition() : isRecognizing || requestRecognition(true)),
    IDLE_MILLISECONDS + Math.min(finalMilliseconds, MAX_EXTRA_IDLE_MILLISECONDS),
  );
}

/** Delivers the changes of closed tabs. It comes before this tab's, which are newer. */
export async function recoverChanges() {
  await flushOtherTabs();
  await recoverFromOtherPorts();
}

/** Saves, and fetches what other tabs or the domain's files have changed. */
export async function pollServer() {
  try {
    await flushOutbox();
    const { pageId, editCount, domainLocation } = state;
    const { revision, name, location, domain } = await callServer("poll_page", {
      page: pageId,
      currentDomain: domainLocation,
    });
    if (isOutboxEmpty()) markServerReachable();
    const hasReconnected = state.saveError;
    if (pageId !== state.pageId || domainLocation !== state.domainLocation) return;
    const hasDomainChanged = JSON.stringify(domain) !== JSON.stringify(state.domain);
    // A slow reply may be older than the result, which a provisional one must not then replace.
    const hasPageChanged = revision !== knownRevision && revision > state.result.revision && !isRecognizing;
    knownRevision = revision;
    setState({
      saveError: null,
      ...(editCount === state.editCount && { pageName: name, domainLocation: location }),
      ...(hasDomainChanged && { domain, recognizedEditCount: -1 }),
    });
    if (hasDomainChanged || hasReconnected) requestRecognition(true);
    else if (hasPageChanged) requestRecognition(false);
  } catch (error) {
    reportSaveError(error);
    const port = findOtherServerPort();
    if (port && isOutboxDurable() && !state.isPointerDown) window.location.port = port;
  }
}
