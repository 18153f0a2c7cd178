// The static site's back end: the engine as WebAssembly, in workers. It takes the place of `page/backend.js`.

import { Signaller } from '../../bindings/js/lib/signals.js';
import { EngineThread } from '../../bindings/js/lib/thread.js';
import { awaitFile, files } from './downloads.js';

/** @type {Record<string, string | undefined>} Searches that may run side by side have a worker each. */
const LANES = {
  move: 'player',
  hint: 'player',
  attempt: 'player',
  win: 'player',
  threats: 'explainer',
  analysis: 'analyst',
  review: 'reviewer',
};
/** @type {Map<string, Promise<EngineThread>>} */
const threads = new Map();

/** `?movetime=MS` in the address does what `--movetime` does for `inarow gui`. */
const movetime = Math.min(60_000, Number(/[?&]movetime=(\d+)/.exec(location.search)?.[1] ?? 1000));

/** @param {string} lane */
function threadOf(lane) {
  const thread =
    threads.get(lane) ??
    EngineThread.start().catch((error) => {
      threads.delete(lane);
      throw new Error(
        error instanceof WebAssembly.CompileError
          ? 'this browser cannot run the engine, which needs WebAssembly with SIMD. Update the browser'
          : 'the engine cannot be loaded. Check the connection, and try again',
      );
    });
  threads.set(lane, thread);
  return thread;
}

/**
 * Runs a request with the files at hand. If it lacks any that it may wait for, it is stopped, and those are the result.
 * @type {(route: string, body: Uint8Array, take: (line: string) => void, awaited: string[], signal?: AbortSignal) => Promise<string[]>}
 */
async function attempt(route, body, take, awaited, signal) {
  const lane = LANES[route] ?? 'clerk';
  const thread = await threadOf(lane);
  if (signal?.aborted) return [];
  const signaller = LANES[route] ? new Signaller() : null;
  const stop = () => signaller?.raise('stop');
  /** @type {string[]} */
  const lacked = [];
  signal?.addEventListener('abort', stop);
  try {
    await thread.run({ route, body, movetime, files, flags: signaller?.flags ?? [] }, ({ kind, text }) => {
      if (kind === 'output' && !lacked.length) take(text);
      if (kind !== 'missing' || awaited.includes(text)) return;
      lacked.push(text);
      stop();
    });
    return lacked;
  } finally {
    signal?.removeEventListener('abort', stop);
    signaller?.dispose();
    if (thread.death && (await threads.get(lane)) === thread) threads.delete(lane);
  }
}

/** @type {typeof import('../page/backend.js').request} */
export async function request(route, question, take, signal) {
  const body = new Uint8Array(await question.arrayBuffer());
  /** @type {string[]} */
  const awaited = [];
  for (let names; (names = await attempt(route, body, take, awaited, signal)).length; awaited.push(...names))
    await Promise.all(names.map(awaitFile));
}

// The copy for use offline waits until the page has what it needs. Browsers allow it only over HTTPS and on localhost.
threadOf('clerk')
  .then(() => navigator.serviceWorker?.register('offline.js'))
  .catch(() => {});
