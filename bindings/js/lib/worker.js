// The worker: it carries out its messages one after another.

/** @import { Order, News } from './thread.js' */

import { instantiate } from './core.js';
import { FETCHED, nodeModule, readNow } from './files.js';
import { listen } from './signals.js';

const GLANCE_MS = 10;
/** A search asks for its files several times, and should not wait for each to fail. */
const RETRY_MS = 60_000;

const port = /** @type {MessagePort} */ (
  /** @type {unknown} */ (nodeModule?.('node:worker_threads').parentPort ?? globalThis)
);
/** @type {Awaited<ReturnType<typeof instantiate>>} */
let core;
let turn = 0;
let signals = () => 0;
let lastError = '';
let hasEnded = false;
/** @type {Order['files']} */
let files;
/** @type {Map<string, number>} When each file last failed to come. */
const failures = new Map();

/** @type {(kind: News['kind'], text?: string) => void} */
const tell = (kind, text = '') => port.postMessage({ turn, kind, text });

/** @type {import('./core.js').Host['read']} */
function read(name, length) {
  if (performance.now() - (failures.get(name) ?? -Infinity) < RETRY_MS) return null;
  const address = (files ?? FETCHED)[name];
  const file = address ? readNow(new URL(address)) : null;
  if (file?.length === length) return file;
  failures.set(name, performance.now());
  tell('missing', name);
  return null;
}

/** @param {string} line */
async function converse(line) {
  const state = hasEnded ? 'ended' : core.send(line);
  hasEnded = state === 'ended';
  if (state !== 'searching') return;
  tell('searching');
  while (core.proceed() === 'searching') await new Promise((resolve) => setTimeout(resolve, GLANCE_MS));
}

/** @param {Order} order */
async function carryOut({ module, line, route, body, movetime = 0, ...order }) {
  [turn, signals, lastError, files] = [order.turn, listen(order.flags), '', order.files];
  if (files) failures.clear();
  try {
    if (module) {
      core = await instantiate(module, {
        output: (text) => tell('output', text),
        error: (text) => (lastError = text),
        read,
        signals: () => signals(),
      });
    }
    if (line !== undefined) await converse(line);
    if (route && body && signals() === 0) core.request(route, body, movetime);
    tell('done', lastError);
  } catch (error) {
    tell('died', lastError || String(error));
  }
}

let queue = Promise.resolve();
port.addEventListener('message', ({ data }) => (queue = queue.then(() => carryOut(data))));
