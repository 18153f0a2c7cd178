// A worker with the engine in it, seen from outside.

/** @import { Flag } from './signals.js' */

import { compile, nodeModule } from './files.js';
import { Signaller } from './signals.js';

/**
 * What to do: start with a module, run a line of the protocol, or answer a request of the page. An empty one only
 * shows when all before it are done.
 * @typedef {object} Task
 * @property {WebAssembly.Module} [module]
 * @property {string} [line]
 * @property {string} [route]
 * @property {Uint8Array} [body]
 * @property {number} [movetime] The longest thought about a move, in milliseconds.
 * @property {Record<string, string>} [files] The address of each book or network at hand. No other is waited for.
 * @property {Flag[]} [flags] Its own, if the thread's signals are not meant for it.
 */
/** @typedef {Task & {turn: number, flags: Flag[]}} Order */
/**
 * Every order ends with `done`, whose text is any refusal, or with `died`.
 * @typedef {{turn: number, kind: 'output' | 'searching' | 'missing' | 'done' | 'died', text: string}} News
 */

/** @type {Promise<WebAssembly.Module> | undefined} Shared by all workers. */
let compiled;

/**
 * @param {(news: News) => void} hear
 * @returns {{postMessage: (order: Order) => void, terminate: () => unknown}}
 */
function spawn(hear) {
  const died = (/** @type {string | undefined} */ text) =>
    hear({ turn: 0, kind: 'died', text: text || 'the worker cannot be loaded' });
  if (nodeModule) {
    const Thread = nodeModule('node:worker_threads').Worker;
    // The parent's flags, such as `--input-type`, may not suit a worker.
    const options = { execArgv: [], resourceLimits: { stackSizeMb: 16 } };
    return new Thread(new URL('./worker.js', import.meta.url), options)
      .on('message', hear)
      .on('error', (error) => died(error.message));
  }
  const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data }) => hear(data);
  worker.onerror = (event) => died(event.message);
  return worker;
}

export class EngineThread {
  signaller = new Signaller();
  /** @type {Error | null} Why the worker is gone, once it is. */
  death = null;
  #turn = 0;
  /** @type {Map<number, {hear?: (news: News) => void, resolve: () => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #worker = spawn((news) => this.#hear(news));

  static async start() {
    compiled ??= compile();
    const module = await compiled.catch((error) => {
      compiled = undefined;
      throw error;
    });
    const thread = new EngineThread();
    await thread.run({ module });
    return thread;
  }

  /**
   * @param {Task} task
   * @param {(news: News) => void} [hear]
   * @returns {Promise<void>} Rejects if the task is refused or the worker dies.
   */
  run(task, hear) {
    return new Promise((resolve, reject) => {
      if (this.death) throw this.death;
      this.#waiting.set(++this.#turn, { hear, resolve, reject });
      this.#worker.postMessage({ flags: this.signaller.flags, ...task, turn: this.#turn });
    });
  }

  /** @param {Error} cause */
  async end(cause) {
    this.death ??= cause;
    for (const { reject } of this.#waiting.values()) reject(this.death);
    this.#waiting.clear();
    this.signaller.dispose();
    await this.#worker.terminate();
  }

  /** @param {News} news */
  #hear(news) {
    if (news.kind === 'died') return void this.end(new Error(`the engine stopped: ${news.text}`));
    const waiting = this.#waiting.get(news.turn);
    if (news.kind === 'done') {
      this.#waiting.delete(news.turn);
      if (news.text) waiting?.reject(new Error(news.text));
      else waiting?.resolve();
    }
    waiting?.hear?.(news);
  }
}
