// This pad's database in the browser. Where the browser allows none, every operation rejects.

import { openDatabase, runTransaction } from "./database.js";

// Part of the secret token, so that the name identifies the pad and cannot be guessed.
export const DATABASE_NAME = `inklogic-${location.pathname.slice(1, 13)}`;

const database = await Promise.try(openDatabase, DATABASE_NAME).catch(() => null);

export const writeStore = (name, operation) => runTransaction(database, name, "readwrite", operation);

/** Resolves to the records in `range`, or to none if they cannot be read. */
export const readStore = (name, range) =>
  runTransaction(database, name, "readonly", (store) => store.getAll(range)).catch(() => []);

/** For data that the page works without. */
export const tryWriteStore = (name, operation) => writeStore(name, operation).catch(() => {});
