// The book and the networks. The page downloads them, so that no engine ever waits for the network.

import { toast } from '../page/dom.js';

/** @type {Record<string, string>} The digest of each file, which `build.js` fills in. */
const DIGESTS = {};
/** After this long, searches go on without the file, until it has come. */
const PATIENCE_MS = 3000;
/** A download that hangs is given up at last, so that the next search can try again. */
const LONGEST_DOWNLOAD_MS = 300_000;

/** @type {Record<string, string>} By name, the address in memory of each file that has come. */
export const files = {};
/** @type {Map<string, Promise<unknown>>} For each download under way, the end of the wait for it. */
const waits = new Map();
const lamented = new Set();

/** @param {string} name */
async function download(name) {
  const address = `engine/dist/${name}`;
  // The digest turns away a page that a host sends in its place, and `no-cache` one that the browser kept.
  const signal = AbortSignal.timeout(LONGEST_DOWNLOAD_MS);
  const response = await fetch(address, { integrity: DIGESTS[address], cache: 'no-cache', signal });
  files[name] = URL.createObjectURL(await response.blob());
  // It may have come before the service worker was in control, and is to be kept all the same.
  navigator.serviceWorker?.ready.then(({ active }) => active?.postMessage(address));
}

/** Waits a little for a file, and says once if the engine has to do without. @param {string} name */
export async function awaitFile(name) {
  if (!files[name] && !waits.has(name)) {
    const done = download(name).catch(() => {});
    waits.set(name, Promise.race([done, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]));
    done.then(() => waits.delete(name));
  }
  await waits.get(name);
  if (files[name] || lamented.has(name)) return;
  lamented.add(name);
  toast(`The engine is weaker until it has downloaded ${name}, which needs a connection once.`);
}
