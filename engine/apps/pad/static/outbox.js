// Changes that the server has not yet stored. They wait in IndexedDB, so they survive the tab.

import { callServer } from "./api.js";
import { getKeyRange } from "./database.js";
import { showError } from "./dom.js";
import { generateId, setState, state } from "./state.js";
import { readStore, tryWriteStore, writeStore } from "./storage.js";

const CHANGES_PER_REQUEST = 20;

const tabId = generateId();
let pending = [];
let [lastSequence, storedSequence, hasWriteFailed] = [0, 0, false];
let flushQueue = Promise.resolve();

export const isOutboxEmpty = () => !pending.length;

/** Whether closing the tab would lose nothing. */
export const isOutboxDurable = () => isOutboxEmpty() || storedSequence === lastSequence;
export const isBrowserStorageFailing = () => hasWriteFailed && !isOutboxDurable();

/** Each write repeats what is unconfirmed, since the server would skip a change that arrives after a later one. */
async function storePending() {
  const [changes, sequence] = [pending.filter((change) => change.sequence > storedSequence), lastSequence];
  try {
    await writeStore("outbox", (store) => changes.forEach((change) => store.put(change)));
    [storedSequence, hasWriteFailed] = [sequence, false];
  } catch {
    hasWriteFailed = true;
  }
  setState();
}

/** Queues a change to the open page, or to the page `change.page`. */
export function enqueueChange(change) {
  const defaults = { page: state.pageId, currentDomain: change.page ? null : state.domainLocation };
  pending.push({ ...defaults, ...change, tab: tabId, sequence: ++lastSequence });
  storePending();
}

/** Sends changes of any tabs in order, and calls `onSaved` with the last change of each request. */
export async function sendChanges(changes, onSaved) {
  for (const [tab, tabChanges] of Map.groupBy(changes, (change) => change.tab)) {
    for (let start = 0; start < tabChanges.length; start += CHANGES_PER_REQUEST) {
      const batch = tabChanges.slice(start, start + CHANGES_PER_REQUEST);
      const { refusals } = await callServer("save_changes", { tab, changes: batch });
      for (const refusal of refusals) showError(`Not saved: ${refusal}`);
      onSaved(batch.at(-1));
    }
  }
}

function removeSaved({ tab, sequence }) {
  if (tab === tabId) pending = pending.filter((change) => change.sequence > sequence);
  tryWriteStore("outbox", (store) => store.delete(getKeyRange(tab, sequence)));
  setState();
}

function serialize(task) {
  flushQueue = flushQueue.then(task, task);
  return flushQueue;
}

/** Resolves once the server has every change of this tab. */
export const flushOutbox = () =>
  serialize(async () => {
    while (pending.length) await sendChanges([...pending], removeSaved);
  });

/** Resolves once the server has the changes that other tabs on this port have left. */
export const flushOtherTabs = () =>
  serialize(async () => {
    const ranges = [IDBKeyRange.upperBound([tabId], true), IDBKeyRange.lowerBound([tabId + 1])];
    for (const range of ranges) await sendChanges(await readStore("outbox", range), removeSaved);
  });
