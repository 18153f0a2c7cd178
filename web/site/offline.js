// The service worker, which keeps the site for use offline. `build.js` fills in the constants.

const VERSION = 'unbuilt';
/** @type {string[]} Every file but the large ones. */
const FILES = [];
/** @type {Record<string, string>} The book and the networks, with their digests. Each is kept once a game needs it. */
const LARGE_FILES = {};

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// Sites under other paths of the same host share the list of caches.
const PREFIX = `inarow ${worker.registration.scope} `;
const CACHE = PREFIX + VERSION;

// A new version waits until the old one's tabs are closed, so that no tab mixes the files of two.
worker.addEventListener('install', (event) => {
  const requests = FILES.map((file) => new Request(file, { cache: 'no-cache' }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
});

/**
 * Keeps a large file if it is the right one, as a host may answer with a page of its own.
 * @type {(file: string, response?: Response) => Promise<Response | null>}
 */
async function keep(file, response) {
  if (!response) return null;
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', await response.clone().arrayBuffer()));
  if (btoa(String.fromCharCode(...digest)) !== LARGE_FILES[file]) return null;
  // A full disk must not cost the game its file.
  await (await caches.open(CACHE)).put(file, response.clone()).catch(() => {});
  return response;
}

/** @param {Request} request */
async function answer(request) {
  const kept = await caches.match(request, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true });
  const file = request.url.slice(worker.registration.scope.length);
  if (kept || !LARGE_FILES[file]) return kept ?? fetch(request);
  return (await keep(file, await fetch(file, { cache: 'no-cache' }))) ?? Response.error();
}

async function takeOver() {
  for (const cacheName of (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE)) {
    for (const file of Object.keys(LARGE_FILES)) await keep(file, await caches.match(file, { cacheName }));
    await caches.delete(cacheName);
  }
  await worker.clients.claim();
}

worker.addEventListener('activate', (event) => event.waitUntil(takeOver()));

// The page names each file that its engine has fetched, which may have been before this worker was in control.
worker.addEventListener('message', (event) => event.waitUntil(answer(new Request(event.data))));

worker.addEventListener('fetch', (event) => {
  const { method, url } = event.request;
  if (method === 'GET' && url.startsWith(worker.registration.scope)) event.respondWith(answer(event.request));
});
