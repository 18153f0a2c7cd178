// The static site's back end: the engine as WebAssembly, in workers. It takes the place of `page/backend.js`.

import { Signaller } from '../../bindings/js/lib/signals.js';
import { EngineThread } from '../../bindings/js/lib/thread.js';

/** @type {Record<string, string | undefined>} Searches that may run side by side have a worker each. */
const LANES = {
  move: 'player',
  swap2: 'player',
  attempt: 'player',
  analysis: 'analyst',
  review: 'reviewer',
  win: 'player',
};
/** @type {Map<string, Promise<EngineThread>>} */
const threads = new Map();

/** `?movetime=MS` in the address does what `--movetime` does for `inarow gui`. */
const movetime = Math.min(60_000, Number(/[?&]movetime=(\d+)/.exec(location.search)?.[1] ?? 1000));

/** @type {(text: string) => void} */
let warn = () => {};

/** @param {(text: string) => void} listener */
export function onWarning(listener) {
  warn = listener;
}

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

/** @type {typeof import('../page/backend.js').request} */
export async function request(route, question, take, signal) {
  const lane = LANES[route];
  const body = new Uint8Array(await question.arrayBuffer());
  const thread = await threadOf(lane ?? 'clerk');
  signal?.throwIfAborted();
  const signaller = lane ? new Signaller() : null;
  const stop = () => signaller?.raise('stop');
  signal?.addEventListener('abort', stop);
  try {
    await thread.run({ route, body, movetime, flags: signaller?.flags ?? [] }, ({ kind, text }) => {
      if (kind === 'output' && !signal?.aborted) take(JSON.parse(text));
      if (kind === 'missing')
        warn(`The engine is weaker for now, as it could not download ${text}. Go online once to fetch it.`);
    });
  } catch (error) {
    if (!thread.death) throw error;
    threads.delete(lane ?? 'clerk');
    throw new Error(`${thread.death.message}. Try again`);
  } finally {
    signal?.removeEventListener('abort', stop);
    signaller?.dispose();
  }
  signal?.throwIfAborted();
}

// Browsers allow this only over HTTPS and on localhost. Elsewhere the page works, though not offline.
navigator.serviceWorker?.register('offline.js').catch(() => {});
