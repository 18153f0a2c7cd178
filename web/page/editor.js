// The editor, which sets up any position as a new game. The engine places the stones, and says whether it can be.

import { ask } from './api.js';
import { icon } from './art.js';
import { byId, onClick, say, sentence, show, showError } from './dom.js';
import { afresh, checkedGame, fromTree } from './game.js';
import { read, write } from './library.js';
import { SIDES, cellName, sideName } from './names.js';

/** @typedef {Pick<View, 'rules' | 'stones' | 'toMove'> & {game: string}} SetUp */

const KEY = 'inarow:editor';
const MOST_UNDOS = 200;
const NO_PLAY = { moves: [], legal: [], forbidden: {}, result: null, winningCells: [] };

/** @type {(name: string) => HTMLInputElement[]} */
const radios = (name) => [...byId('editor').querySelectorAll('input')].filter((input) => input.name === name);

export class Editor {
  #session;
  /** @type {(SetUp & View)[]} It outlasts Cancel and a reload, so that Undo brings any set-up back. */
  #history = [];
  #index = -1;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    const kept = JSON.parse(read('sessionStorage', KEY) ?? '{}');
    if (kept.history) [this.#history, this.#index] = [kept.history, kept.index];
    if (kept.isOpen) session.activity = 'editor';
    onClick({
      edit: () => this.isOpen || this.#push({ ...session.view, game: session.game.game }),
      'editor-cancel': () => this.#inTurn(() => session.turnTo('game')),
      'editor-clear': () => this.#inTurn(() => this.#push({ ...this.view, stones: {}, toMove: 'x' })),
      'editor-done': () =>
        this.toGame().then(
          (game) => session.switchTo(game),
          (error) => showError('editor-error', error),
        ),
    });
    for (const input of radios('to-move'))
      input.onchange = () =>
        this.#inTurn(() => this.#push({ ...this.view, toMove: /** @type {Side} */ (input.value) }));
    session.watch(() => this.#draw());
  }

  get isOpen() {
    return this.#session.activity === 'editor';
  }

  get view() {
    return this.#history[this.#index];
  }

  /** @param {number} step */
  canStep(step) {
    return Boolean(this.#history[this.#index + step]);
  }

  /** Undoes or redoes. @param {number} step */
  step(step) {
    this.#inTurn(() => this.#show(step));
  }

  /** Keeps the person's order, though some changes wait for the engine. @param {() => unknown} change */
  #inTurn(change) {
    this.#queue = this.#queue
      .then(() => this.isOpen && change())
      .catch((error) => showError('editor-error', error));
  }

  /** @param {number} step */
  #show(step) {
    if (this.canStep(step)) this.#index += step;
    say('editor-error', '');
    this.#session.turnTo('editor');
  }

  /** @param {SetUp} setUp */
  #push({ game, rules, stones, toMove }) {
    const earlier = this.#history.slice(0, this.#index + 1).slice(-MOST_UNDOS);
    this.#history = [...earlier, { game, rules, stones, toMove, ...NO_PLAY }];
    this.#index = earlier.length;
    this.#show(0);
  }

  /** @type {(change: object, rules?: Rules) => void} */
  #edit(change, rules) {
    this.#inTurn(async () => {
      const edited = await ask('edit', { from: this.view, change });
      if (this.isOpen) this.#push({ ...edited, rules: rules ?? this.view.rules });
    });
  }

  /** @type {(game: string, family: Family) => Promise<void>} */
  setRules = async (spec, family) => {
    const { game, rules } = await checkedGame({ game: spec }, 1, family);
    this.#edit({ game }, rules);
    await this.#queue;
  };

  /** @param {Place} place */
  place({ column, row }) {
    this.#edit({ click: [radios('tool').find((input) => input.checked)?.value, cellName(column, row)] });
  }

  /** Throws if the position cannot be. */
  async toGame() {
    await this.#queue;
    const { view } = this;
    const tree = await ask('setup', view).catch((error) => {
      // The engine calls the sides x and o.
      const cause = error.message.replace(/\b[xo]\b/g, sideName.bind(null, view));
      throw new Error(`this position cannot be played. ${sentence(cause)}`);
    });
    return afresh(fromTree(tree, this.#session.game.level, view.rules.family));
  }

  #draw() {
    const { view, isOpen } = this;
    if (isOpen || !byId('editor').hidden)
      write('sessionStorage', KEY, JSON.stringify({ history: this.#history, index: this.#index, isOpen }));
    show({ editor: isOpen });
    if (!isOpen) return;
    for (const side of SIDES) {
      for (const label of byId('editor').querySelectorAll(`[data-side="${side}"]`))
        label.replaceChildren(icon(view.rules.family, side), sideName(view, side));
    }
    for (const input of radios('to-move')) input.checked = input.value === view.toMove;
  }
}
