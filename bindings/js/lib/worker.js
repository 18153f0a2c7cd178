// The worker: it carries out its messages one after another.

/** @import { Order, News } from './thread.js' */

import { instantiate } from './core.js';
import { nodeModule } from './files.js';
import { listen } from './signals.js';

const GLANCE_MS = 10;

const port = /** @type {MessagePort} */ (
  /** @type {unknown} */ (nodeModule?.('node:worker_threads').parentPort ?? globalThis)
);
/** @type {Awaited<ReturnType<typeof instantiate>>} */
let core;
let turn = 0;
let signals = () => 0;
let lastError = '';
let hasEnded = false;

/** @type {(kind: News['kind'], text?: string) => void} */
const tell = (kind, text = '') => port.postMessage({ turn, kind, text });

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
  [turn, signals, lastError] = [order.turn, listen(order.flags), ''];
  try {
    if (module) {
      core = await instantiate(module, {
        output: (text) => tell('output', text),
        error: (text) => (lastError = text),
        fetched: (name, hasCome) => tell(hasCome ? 'fetched' : 'missing', name),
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
