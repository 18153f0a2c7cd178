// The editor, which sets up any position as a new game. The engine says whether it can be.

/** @import { Rules, Side, View } from './types.js' */
/** @import { Board, Place } from './board.js' */
/** @import { Session } from './session.js' */

import { ask } from './api.js';
import { icon, range } from './art.js';
import { byId, say, sentence, showCard } from './dom.js';
import { SIDES, cellName, coordinates, other, sideName } from './names.js';
import { newRoot } from './tree.js';

/** @type {(name: string) => HTMLInputElement[]} */
const radios = (name) => [...byId('editor').querySelectorAll('input')].filter((input) => input.name === name);

export class Editor {
  #session;
  #board;
  /** @type {View} Only its game, rules, stones and side to move mean anything. */
  #view;

  /**
   * @param {Session} session
   * @param {Board} board
   */
  constructor(session, board) {
    this.#session = session;
    this.#board = board;
    this.#view = session.view;
    byId('edit').onclick = () => (this.isOpen ? session.turnTo('game') : this.#show(session.view));
    byId('editor-cancel').onclick = () => session.turnTo('game');
    byId('editor-clear').onclick = () => this.#show({ ...this.#view, stones: {}, toMove: 'x' });
    byId('editor-done').onclick = () => this.#finish();
    for (const input of radios('to-move'))
      input.onchange = () => this.#show({ ...this.#view, toMove: /** @type {Side} */ (input.value) });
    session.watch(() => showCard('editor', this.isOpen));
  }

  get isOpen() {
    return this.#session.activity === 'editor';
  }

  /**
   * Changes the rules, and keeps the stones that fit the new board.
   * @param {string} game
   * @param {Rules['family']} family
   */
  async setRules(game, family) {
    /** @type {View} */
    const empty = await ask('view', { record: { game } });
    const { width, height } = empty.rules;
    const isKept = this.isOpen && (family === 'connect4') === (this.#view.rules.family === 'connect4');
    const stones = Object.entries(isKept ? this.#view.stones : {}).filter(([cell]) => {
      const { column, row } = coordinates(cell);
      return column < width && row < height;
    });
    const toMove = isKept ? this.#view.toMove : 'x';
    this.#show({ ...empty, rules: { ...empty.rules, family }, stones: Object.fromEntries(stones), toMove });
  }

  /** @param {Place} place */
  #place({ column, row }) {
    const { rules, toMove } = this.#view;
    const stones = { ...this.#view.stones };
    const tool = radios('tool').find((input) => input.checked)?.value;
    const side = tool === 'x' || tool === 'o' ? tool : toMove;
    let cell = cellName(column, row);
    if (rules.family === 'connect4') {
      const filled = range(rules.height).filter((level) => stones[cellName(column, level)]).length;
      if (tool !== 'erase' && filled === rules.height) return;
      cell = cellName(column, tool === 'erase' ? filled - 1 : filled);
    }
    const isRemoval = tool === 'erase' || (tool === 'turns' ? stones[cell] : stones[cell] === side);
    if (isRemoval) delete stones[cell];
    else stones[cell] = side;
    this.#show({ ...this.#view, stones, toMove: tool === 'turns' && !isRemoval ? other(side) : toMove });
  }

  /** @param {View} view */
  #show(view) {
    this.#view = { ...view, steps: [], ply: 0, legal: [], forbidden: {}, result: null, line: [] };
    for (const side of SIDES) {
      for (const label of byId('editor').querySelectorAll(`[data-side="${side}"]`))
        label.replaceChildren(icon(view.rules.family, side), sideName(view, side));
    }
    for (const input of radios('to-move')) input.checked = input.value === view.toMove;
    say(byId('editor-error'), '');
    this.#board.edited = { view: this.#view, place: (place) => this.#place(place) };
    if (this.isOpen) this.#session.announce();
    else this.#session.turnTo('editor');
  }

  async #finish() {
    const { record, rules, stones, toMove } = this.#view;
    try {
      const { game, start } = await ask('setup', { game: record.game, stones, toMove });
      await this.#session.start({ game, start, family: rules.family, root: newRoot() });
    } catch (error) {
      // The engine calls the sides x and o.
      const cause = sentence(` ${error instanceof Error ? error.message : error}`).replace(
        /\b[xo]\b/g,
        (side) => sideName(this.#view, /** @type {Side} */ (side)),
      );
      say(byId('editor-error'), `This position cannot be played:${cause}`);
      byId('editor-error').scrollIntoView({ block: 'nearest' });
    }
  }
}
