// The service worker, which keeps the site for use offline. `build.js` fills in the two constants.

const VERSION = 'unbuilt';
/** @type {string[]} Every file but the book and the networks, which are kept once a game has fetched them. */
const FILES = [];

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// Sites under other paths of the same host share the list of caches.
const PREFIX = `inarow ${worker.registration.scope} `;
const CACHE = PREFIX + VERSION;

// A new version waits until the old one's tabs are closed, so that no tab mixes the files of two.
worker.addEventListener('install', (event) => {
  const requests = FILES.map((file) => new Request(file, { cache: 'no-cache' }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
});

worker.addEventListener('activate', (event) => {
  const takeOver = async () => {
    const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
    await Promise.all(old.map((name) => caches.delete(name)));
    await worker.clients.claim();
  };
  event.waitUntil(takeOver());
});

/** @param {Request} request */
async function answer(request) {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(request, { ignoreSearch: true, ignoreVary: true });
  if (kept) return kept;
  const response = await fetch(request);
  // A full disk must not cost the game its file.
  if (response.ok && /\.(book|net)$/.test(request.url))
    await cache.put(request, response.clone()).catch(() => {});
  return response;
}

worker.addEventListener('fetch', (event) => {
  const { method, url } = event.request;
  if (method === 'GET' && url.startsWith(worker.registration.scope)) event.respondWith(answer(event.request));
});
