// The browser's IndexedDB storage. Every store is keyed by an array, whose first item is a tab or page id.

const STORE_KEYS = { outbox: ["tab", "sequence"], history: ["page", "id"], views: ["page"] };

export function openDatabase(name) {
  const request = indexedDB.open(name, 1);
  request.onupgradeneeded = () => {
    for (const [store, keyPath] of Object.entries(STORE_KEYS))
      request.result.createObjectStore(store, { keyPath });
  };
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Resolves, once the transaction has committed, to the result of the request that `operation` returns. */
export function runTransaction(database, storeName, mode, operation) {
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(storeName, mode);
    const request = operation(transaction.objectStore(storeName));
    transaction.oncomplete = () => resolve(request?.result);
    transaction.onabort = () => reject(transaction.error);
    transaction.commit(); // without this, closing the tab would abort it
  });
}

/** Returns the range of keys that start with `id`, up to and including `lastKey`. */
export const getKeyRange = (id, lastKey = Infinity) => IDBKeyRange.bound([id], [id, lastKey]);
