// A service worker that serves the recovery frame from a cache. Its scope is /inklogic-recovery/ alone.

const CACHE_NAME = "inklogic-recovery-1";
const FILES = ["recovery.html", "recovery.js", "database.js"];

addEventListener("install", (event) =>
  event.waitUntil(caches.open(CACHE_NAME).then((cache) => cache.addAll(FILES))),
);
addEventListener("fetch", (event) =>
  event.respondWith(caches.match(event.request, { cacheName: CACHE_NAME })),
);
