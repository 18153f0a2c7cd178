// "Try again": each mistake of a review, set as a puzzle. Any move that keeps the value solves it.

/** @import { Fault, MoveNode, Score } from './types.js' */
/** @import { Board } from './board.js' */
/** @import { Session } from './session.js' */

import { ask } from './api.js';
import { byId, say, sentence, showCard, toast } from './dom.js';
import { FAULTS, sideAfter, sideName, spokenMove, spokenScore } from './names.js';

const GOALS = {
  win: 'Find a move that wins.',
  draw: 'Find a move that holds the draw.',
  loss: 'The game is lost, but find the longest defence.',
  estimate: 'Find a better move.',
};

export class Puzzles {
  #session;
  #board;
  /** @type {MoveNode[]} The mistakes; empty while there is no puzzle. */
  #mistakes = [];
  #index = 0;
  #solved = 0;
  #isOpen = false;
  #search = new AbortController();

  /**
   * @param {Session} session
   * @param {Board} board
   */
  constructor(session, board) {
    this.#session = session;
    this.#board = board;
    byId('puzzle-next').onclick = () => this.#set(this.#index + 1);
    byId('puzzle-stop').onclick = () => session.turnTo('game');
    byId('puzzle-reveal').onclick = () => {
      const { fault } = this.#mistakes[this.#index].notes;
      if (fault)
        this.#close(
          fault.better.cell,
          `The engine plays ${spokenMove(session.game, fault.better.cell)}`,
          fault.score,
        );
    };
    session.watch(() => {
      const place = this.#mistakes[this.#index]?.parent;
      if (session.activity !== 'puzzle') this.#end();
      else if (this.#isOpen && session.node !== place) session.turnTo('game');
      showCard('puzzle', session.activity === 'puzzle');
    });
  }

  /** @param {MoveNode[]} mistakes */
  start(mistakes) {
    const { seats } = this.#session.game;
    const own = mistakes.filter(({ ply }) => seats[sideAfter(this.#session.game, ply - 1)] === 'human');
    [this.#mistakes, this.#solved] = [own.length > 0 ? own : mistakes, 0];
    this.#session.turnTo('puzzle');
    this.#set(0);
    this.#board.welcome();
  }

  #end() {
    if (this.#mistakes.length === 0) return;
    this.#search.abort();
    [this.#mistakes, this.#isOpen, this.#board.onChoice] = [[], false, null];
  }

  /** @param {number} index */
  async #set(index) {
    const [mistake, { game }] = [this.#mistakes[index], this.#session];
    this.#search.abort();
    if (!mistake?.notes.fault) {
      toast(`You solved ${this.#solved} of ${this.#mistakes.length}.`);
      return this.#session.turnTo('game');
    }
    const { name, score } = mistake.notes.fault;
    [this.#index, this.#isOpen] = [index, false];
    await this.#session.goTo(() => mistake.parent);
    if (this.#session.activity !== 'puzzle') return;
    this.#isOpen = true;
    this.#board.onChoice = (cell) => this.#judge(cell);
    const played = `${sideName(game, sideAfter(game, mistake.ply - 1))}’s ${spokenMove(game, mistake.cell)}`;
    say(byId('puzzle-count'), `${index + 1} of ${this.#mistakes.length}`);
    say(byId('puzzle-task'), `${played} ${FAULTS[name].words}. ${GOALS[score.kind]}`);
    this.#tell('', '');
  }

  /** @param {string} cell */
  async #judge(cell) {
    const { game, shown } = this.#session;
    const mistake = this.#mistakes[this.#index];
    const { fault } = mistake.notes;
    if (!fault) return;
    const move = spokenMove(game, cell);
    this.#search.abort();
    const { signal } = (this.#search = new AbortController());
    if (cell === mistake.cell) return this.#tell('wrong', 'That is the move of the game. Try another.');
    this.#tell('', `Checking ${move}…`);
    try {
      const question = { record: { ...shown, moves: [...shown.moves, cell] }, before: fault.score };
      /** @type {{score: Score, fault: Fault | null}} */
      const verdict =
        cell === fault.better.cell
          ? { score: fault.score, fault: null }
          : await ask('attempt', question, signal);
      if (verdict.fault === 'missed-win')
        this.#tell('wrong', `The engine finds no win after ${move}. Try another.`);
      else if (verdict.fault)
        this.#tell('wrong', `Not ${move} (${spokenScore(verdict.score)}). Try another.`);
      else {
        this.#solved++;
        this.#close(cell, `Right: ${move}`, verdict.score);
      }
    } catch (error) {
      if (!signal.aborted) this.#tell('wrong', sentence(error));
    }
  }

  /** Plays the answer, as a variation. @type {(cell: string, words: string, score: Score) => void} */
  #close = (cell, words, score) => {
    this.#search.abort();
    [this.#isOpen, this.#board.onChoice] = [false, null];
    this.#session.addLine(this.#session.node, [cell], 1);
    this.#tell('right', `${words} (${spokenScore(score)}).`);
    byId('puzzle-next').focus({ preventScroll: true });
  };

  /** @type {(tone: string, text: string) => void} */
  #tell = (tone, text) => {
    const isLast = this.#index + 1 === this.#mistakes.length;
    byId('puzzle-verdict').className = tone;
    say(byId('puzzle-verdict'), text);
    byId('puzzle-reveal').hidden = !this.#isOpen;
    say(byId('puzzle-next'), this.#isOpen ? 'Skip' : isLast ? 'Finish' : 'Next');
    byId('puzzle-next').classList.toggle('primary', !this.#isOpen);
    byId('puzzle').scrollIntoView({ block: 'nearest' });
  };
}
