// Runs in a frame on a previous port, and hands its outbox to a page that knows the database's secret name.

import { getKeyRange, openDatabase, runTransaction } from "./database.js";

addEventListener("message", async ({ data: name, ports: [channel] }) => {
  const exists = (await indexedDB.databases()).some((database) => database.name === name);
  if (!exists) return channel.postMessage(null);
  const database = await openDatabase(name);
  channel.onmessage = async ({ data: saved }) => {
    await runTransaction(database, "outbox", "readwrite", (store) => {
      for (const [tab, sequence] of saved) store.delete(getKeyRange(tab, sequence));
    });
    channel.postMessage(true);
  };
  channel.postMessage(await runTransaction(database, "outbox", "readonly", (store) => store.getAll()));
});
