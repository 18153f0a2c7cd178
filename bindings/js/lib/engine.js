// The package's interface. `index.d.ts` documents it.

/** @import { Limits, Position } from '../index.js' */
/** @import { News } from './thread.js' */

import { searchCommands, searchResult } from './search.js';
import { SIGNALS } from './signals.js';
import { EngineThread } from './thread.js';

export class Engine {
  /** @type {((line: string) => void) | null} */
  onLine = null;
  /** @type {(error: Error) => void} */
  onError = (error) => console.error(error);
  #thread;
  #lineCount = 0;
  #lastStop = 0;
  /** The number of the line whose search is running, or 0. */
  #search = 0;
  /** @type {Map<number, number>} Each unanswered `isready`, with the last `stop` before it. */
  #pings = new Map();
  #hasDied = false;
  /** @type {Promise<void> | null} */
  #closing = null;

  /** @returns {Promise<Engine>} */
  static async start() {
    return new Engine(await EngineThread.start());
  }

  /** @param {EngineThread} thread */
  constructor(thread) {
    if (!(thread instanceof EngineThread)) throw new TypeError('an engine comes from `await Engine.start()`');
    this.#thread = thread;
  }

  /** @param {string} text */
  send(text) {
    if (typeof text !== 'string') throw new TypeError(`a command is a string, not ${typeof text}`);
    for (const line of text.split(/[\r\n]+/)) this.#sendLine(line);
  }

  /**
   * @param {Position} position
   * @param {Limits} [limits]
   */
  async search(position, limits = {}) {
    /** @type {string[]} */
    const replies = [];
    await Promise.all(searchCommands(position, limits).map((line) => this.#sendLine(line, replies)));
    if (this.#hasDied) throw this.#thread.death;
    return searchResult(replies);
  }

  close() {
    this.#closing ??= (async () => {
      this.#thread.signaller.raise('close');
      await this.#thread.run({});
      await this.#thread.end(new Error('the engine is closed'));
    })();
    return this.#closing;
  }

  /**
   * @param {string} line
   * @param {string[]} [replies] Gets the lines that answer it, as `onLine` does.
   */
  #sendLine(line, replies) {
    if (this.#closing) throw new Error('the engine is closed');
    if (this.#thread.death) throw this.#thread.death;
    const number = ++this.#lineCount;
    const [word] = line.trim().toLowerCase().split(/\s/, 1);
    const signal = SIGNALS.find((name) => name !== 'close' && name === word.replace('yxstop', 'stop'));
    const isPing = word === 'isready';
    if (signal) this.#thread.signaller.raise(signal);
    if (signal === 'stop') this.#lastStop = number;
    if (isPing) this.#pings.set(number, this.#lastStop);

    /** @param {News} news */
    const hear = ({ kind, text }) => {
      if (kind === 'searching' || kind === 'done') this.#search = kind === 'done' ? 0 : number;
      if (kind === 'missing') this.onLine?.(`info string ${text} cannot be loaded, so it is not used`);
      if (kind === 'output') replies?.push(...text.split('\n'));
      if (kind === 'output' && (!isPing || this.#pings.delete(number)))
        for (const reply of text.slice(0, -1).split('\n')) this.onLine?.(reply);
      this.#answerPings();
    };
    const done = this.#thread.run({ line }, hear).catch((error) => {
      if (!this.#hasDied) this.onError(error);
      this.#hasDied = true;
    });
    if (isPing) queueMicrotask(() => this.#answerPings());
    return done;
  }

  /** The protocol answers `isready` at once during a search, unless it has been stopped. The busy worker cannot. */
  #answerPings() {
    for (const [number, lastStop] of this.#pings) {
      if (lastStop >= this.#search) return;
      this.#pings.delete(number);
      this.onLine?.('readyok');
    }
  }
}
