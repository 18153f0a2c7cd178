// A line of the engine's, laid on the board as numbered stones, without changing the game.

/** @import { Line, MoveNode } from './types.js' */
/** @import { Board } from './board.js' */
/** @import { Session } from './session.js' */

import { byId } from './dom.js';
import { sideAfter, sideName, spokenMove } from './names.js';

export class Preview {
  #session;
  #board;
  /** @type {{from: MoveNode, cells: string[], count: number} | null} */
  #shown = null;

  /**
   * @param {Session} session
   * @param {Board} board
   */
  constructor(session, board) {
    this.#session = session;
    this.#board = board;
    byId('close-line').onclick = () => this.close();
    byId('keep-line').onclick = () => this.keep();
    session.watch(() => {
      const isStale = this.#shown?.from !== session.node || ['editor', 'puzzle'].includes(session.activity);
      if (this.#shown && isStale) this.#show(null);
    });
    // A move made partway along the line goes on from the stones that are seen. At its end, a click puts it away.
    board.beforePlay = () => {
      const isAtEnd = this.#shown && !this.canStep(1);
      if (isAtEnd) this.close();
      else this.keep();
      return !isAtEnd;
    };
  }

  /** Empty unless a line is shown. */
  get caption() {
    if (!this.#shown) return '';
    const { from, cells, count } = this.#shown;
    const { game } = this.#session;
    const side = sideName(game, sideAfter(game, from.ply + count - 1));
    return `Line, move ${count} of ${cells.length}: ${side} plays ${spokenMove(game, cells[count - 1])}`;
  }

  /** @type {(line: Line, count?: number) => void} */
  open = ({ moves }, count = moves.length) => {
    this.#show({ from: this.#session.node, cells: moves.map(({ cell }) => cell), count });
    this.#session.announce();
  };

  close() {
    this.#show(null);
    this.#session.announce();
  }

  keep() {
    if (this.#shown) this.#session.addLine(this.#shown.from, this.#shown.cells, this.#shown.count);
  }

  /** @param {number} step */
  canStep(step) {
    return Boolean(this.#shown) && this.#shown?.count !== (step < 0 ? 1 : this.#shown?.cells.length);
  }

  /** @param {number} step */
  step(step) {
    if (!this.#shown) return;
    const { cells, count } = this.#shown;
    this.#show({ ...this.#shown, count: Math.max(1, Math.min(cells.length, count + step)) });
    this.#session.announce();
  }

  /** @param {{from: MoveNode, cells: string[], count: number} | null} shown */
  #show(shown) {
    this.#shown = shown;
    this.#board.showLine(shown?.cells.slice(0, shown.count) ?? []);
  }
}
