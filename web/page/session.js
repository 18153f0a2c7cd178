// The game in this tab: its moves, the place among them, who plays, and the engine's turns.

/** @import { GameRecord, Line, State, Step, View } from './types.js' */

import { ask } from './api.js';
import { sentence, toast } from './dom.js';
import { SIDES, sideAfter } from './names.js';
import { save } from './storage.js';

/** An instant reply would land before the person's own move has. */
const SHORTEST_THOUGHT_MS = 450;

export const newSeed = () => 1 + Math.floor(Math.random() * 2 ** 32);

export class Session {
  /** @type {'idle' | 'move' | 'hint'} What the engine is thinking about. */
  thought = 'idle';
  /** @type {Step | null} */
  hint = null;
  /** @type {(() => void)[]} */
  #listeners = [];
  /** @type {Promise<unknown>} Changes take turns, so that quick clicks are all played, and in order. */
  #queue = Promise.resolve();
  #search = new AbortController();

  /** @param {State} state */
  static async open(state) {
    return new Session(state, await ask('view', state));
  }

  /**
   * @param {State} state
   * @param {View} view
   */
  constructor(state, view) {
    this.state = { ...state, record: view.record, ply: view.ply };
    this.view = view;
  }

  /** @param {() => void} listener Called after every change, from `begin` on. */
  watch(listener) {
    this.#listeners.push(listener);
  }

  begin() {
    save(this.state);
    this.#search.abort();
    this.hint = null;
    this.thought = 'idle';
    if (this.isEnginesTurn && this.isAtEnd) this.#playEngine();
    this.#announce();
  }

  get isAtEnd() {
    return this.view.ply === this.view.steps.length;
  }

  get isEnginesTurn() {
    return !this.view.result && this.state.seats[this.view.toMove] === 'engine';
  }

  /** The moves up to the position on the board. */
  get shown() {
    return { ...this.state.record, moves: this.state.record.moves.slice(0, this.state.ply) };
  }

  /** The nearest earlier turn of a person, as the engine would only answer again. */
  get undoPly() {
    for (let ply = this.view.ply - 1; ply >= 0; ply--) if (this.#isStop(ply)) return ply;
    return null;
  }

  get redoPly() {
    const end = this.view.steps.length;
    for (let ply = this.view.ply + 1; ply <= end; ply++) if (ply === end || this.#isStop(ply)) return ply;
    return null;
  }

  /** @param {number} ply */
  #isStop(ply) {
    const { seats } = this.state;
    return seats[sideAfter(this.view, ply)] === 'human' || SIDES.every((side) => seats[side] === 'engine');
  }

  /**
   * Applies a change once those before it are done. One that the server refuses changes nothing, and rejects.
   * @param {() => Partial<State> | null} decide
   */
  attempt(decide) {
    const done = this.#queue.then(async () => {
      const change = decide();
      if (!change) return;
      const state = { ...this.state, ...change };
      this.view = await ask('view', state);
      this.state = { ...state, record: this.view.record, ply: this.view.ply };
      this.begin();
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {() => Partial<State> | null} decide */
  change(decide) {
    this.attempt(decide).catch((error) => toast(sentence(error)));
  }

  /** @param {() => number | null} choose */
  goTo(choose) {
    this.change(() => {
      const ply = choose();
      return ply === null || ply < 0 || ply > this.view.steps.length || ply === this.view.ply
        ? null
        : { ply };
    });
  }

  /** @param {(view: View) => string} choose Gives the cell, or throws the reason why not. */
  play(choose) {
    this.change(() => (this.view.result || this.isEnginesTurn ? null : this.#after(choose(this.view))));
  }

  /** Drops the moves after the position on the board. */
  playOn() {
    this.change(() => ({ record: this.shown, title: null }));
  }

  /** @param {string} game */
  newGame(game) {
    return this.attempt(() => ({ record: { game, moves: [] }, ply: 0, seed: newSeed(), title: null }));
  }

  /**
   * Opens a game from elsewhere. People take both seats, so that the engine adds no move unasked.
   * @param {{record: GameRecord, ply?: number, title?: string | null}} game
   */
  load({ record, ply = record.moves.length, title = null }) {
    return this.attempt(() => ({ record, ply, title, seats: { x: 'human', o: 'human' } }));
  }

  async askForHint() {
    if (this.view.result || this.thought !== 'idle') return;
    this.hint = (await this.#think('hint', { record: this.shown })) ?? this.hint;
    this.#announce();
  }

  /**
   * @param {string} cell
   * @returns {Partial<State>}
   */
  #after(cell) {
    const { record, ply } = this.state;
    if (record.moves[ply] === cell && !SIDES.some((side) => this.state.seats[side] === 'engine'))
      return { ply: ply + 1 };
    return { record: { ...record, moves: [...this.shown.moves, cell] }, ply: ply + 1, title: null };
  }

  async #playEngine() {
    const { state } = this;
    const step = await this.#think('move', state, SHORTEST_THOUGHT_MS);
    if (step) this.change(() => (this.state === state ? this.#after(step.cell) : null));
  }

  /**
   * @param {'move' | 'hint'} thought
   * @param {object} question
   * @returns {Promise<Step | null>} Null if it failed, or if the game changed meanwhile.
   */
  async #think(thought, question, leastMs = 0) {
    const { signal } = (this.#search = new AbortController());
    this.thought = thought;
    if (thought === 'hint') this.#announce();
    const pause = new Promise((resolve) => setTimeout(resolve, leastMs));
    try {
      /** @type {[Line, unknown]} */
      const [line] = await Promise.all([ask('move', question, signal), pause]);
      signal.throwIfAborted();
      if (thought === 'hint') this.thought = 'idle';
      return line.moves[0];
    } catch (error) {
      if (signal.aborted) return null;
      toast(sentence(error));
      this.thought = 'idle';
      this.#announce();
      return null;
    }
  }

  #announce() {
    for (const listener of this.#listeners) listener();
  }
}
