// The static site's back end: the engine as WebAssembly, in workers. It takes the place of `page/backend.js`.

import { Signaller } from '../../bindings/js/lib/signals.js';
import { EngineThread } from '../../bindings/js/lib/thread.js';
import { toast } from '../page/dom.js';

/** @type {Record<string, string | undefined>} Searches that may run side by side have a worker each. */
const LANES = {
  move: 'player',
  attempt: 'player',
  win: 'player',
  threats: 'explainer',
  analysis: 'analyst',
  review: 'reviewer',
};
/** A worker that has not stopped by then waits for a download, and would hold up the next search. */
const LONGEST_STOP_MS = 3000;
const STUCK = new Error('the engine did not stop');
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

/** @type {typeof import('../page/backend.js').request} */
export async function request(route, question, take, signal) {
  const lane = LANES[route] ?? 'clerk';
  const body = new Uint8Array(await question.arrayBuffer());
  const thread = await threadOf(lane);
  if (signal?.aborted) return;
  const signaller = LANES[route] ? new Signaller() : null;
  let timer = 0;
  const stop = () => {
    signaller?.raise('stop');
    if (signaller) timer = window.setTimeout(() => thread.end(STUCK), LONGEST_STOP_MS);
  };
  signal?.addEventListener('abort', stop);
  try {
    await thread.run({ route, body, movetime, flags: signaller?.flags ?? [] }, ({ kind, text }) => {
      if (kind === 'output') take(text);
      if (kind === 'fetched')
        navigator.serviceWorker?.ready.then(({ active }) => active?.postMessage(`engine/dist/${text}`));
      if (kind === 'missing')
        toast(`The engine is weaker for now, as it could not download ${text}. Go online once to fetch it.`);
    });
  } catch (error) {
    if (thread.death && (await threads.get(lane)) === thread) threads.delete(lane);
    if (error !== STUCK) throw error;
    await request(route, question, take, signal);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
    signaller?.dispose();
  }
}

// Browsers allow this only over HTTPS and on localhost. Elsewhere the page works, though not offline.
navigator.serviceWorker?.register('offline.js').catch(() => {});
