// The service worker, which keeps the site for use offline. `build.js` fills in the constants.

const VERSION = 'unbuilt';
/** @type {Record<string, string>} The digest of each file. A host may answer with a page of its own, which must not be kept. */
const DIGESTS = {};
/** The book and the networks are each kept once a game needs them, and the rest at once. */
const LARGE_FILES = Object.keys(DIGESTS).filter((file) => /\.(book|net)$/.test(file));

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// Sites under other paths of the same host share the list of caches.
const PREFIX = `inarow ${worker.registration.scope} `;
const CACHE = PREFIX + VERSION;

// A new version waits until the old one's tabs are closed, so that no tab mixes the files of two.
worker.addEventListener('install', (event) => {
  // Some hosts add to a page, so that alone is not checked.
  const files = ['./', 'index.html', ...Object.keys(DIGESTS).filter((file) => !LARGE_FILES.includes(file))];
  const requests = files.map((file) => new Request(file, { cache: 'no-cache', integrity: DIGESTS[file] }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
});

/**
 * Keeps a large file if it is the right one.
 * @type {(file: string, response?: Response) => Promise<Response | null>}
 */
async function keep(file, response) {
  if (!response) return null;
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', await response.clone().arrayBuffer()));
  if (`sha256-${btoa(String.fromCharCode(...digest))}` !== DIGESTS[file]) return null;
  // A full disk must not cost the game its file.
  await (await caches.open(CACHE)).put(file, response.clone()).catch(() => {});
  return response;
}

/** @param {Request} request */
async function answer(request) {
  const kept = await caches.match(request, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true });
  const file = request.url.slice(worker.registration.scope.length);
  if (kept || !LARGE_FILES.includes(file)) return kept ?? fetch(request);
  return (await keep(file, await fetch(file, { cache: 'no-cache' }))) ?? Response.error();
}

async function takeOver() {
  for (const cacheName of (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE)) {
    for (const file of LARGE_FILES) await keep(file, await caches.match(file, { cacheName }));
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
