// The game in this tab: the place in it, who plays, and the engine's turns.
//
// A move is either played, and so changes the game, or tried, and so makes a variation. `#isPlaying` tells which.

import { Search, ask } from './api.js';
import { complain } from './dom.js';
import { afresh, isInGame, recordTo, settledPlies } from './game.js';
import { SIDES, other, sideAfter, swapped } from './names.js';
import { cellsTo, endOf, growLine, merge, pathTo, promote, prune } from './tree.js';

/** An instant reply would land before the person's own move has. */
const SHORTEST_THOUGHT_MS = 450;

/** @type {(game: Game, record?: GameRecord) => Promise<View>} */
export const viewOf = async (game, record = recordTo(game, game.node)) => ({
  ...(await ask('view', record)),
  rules: game.rules,
});

export class Session {
  /** @type {'idle' | 'move' | 'hint'} What the engine is thinking about. */
  thought = 'idle';
  /** @type {{cell: string, why: string} | null} */
  hint = null;
  /** @type {'game' | 'editor' | 'puzzle' | 'forced-win'} What the board is used for. The engine plays only a game. */
  activity = 'game';
  /** @type {Preview | null} A line of the engine's that lies on the board. */
  preview = null;
  /** @type {Preview | null} Another, for as long as it is pointed at. */
  pointed = null;
  /** Whether the position waits for an answer, as it came by a move and not by stepping. */
  isAnswerDue = false;
  /** @type {{name: string, node: MoveNode, end: MoveNode, opening: Opening | null}[]} Promotions and deletions, with the game as it was. */
  edits = [];
  /** @type {(() => void)[]} */
  #listeners = [];
  /** @type {Promise<unknown>} Changes take turns, so that quick clicks are all played, and in order. */
  #queue = Promise.resolve();
  #search = new Search();
  /** Counts the turns, so that the engine's answer to an earlier one is dropped. */
  #turn = 0;
  /** The furthest move shown of the line at hand, so that stepping back and forward stays in a variation. */
  #tip;

  /**
   * @param {Game} game
   * @param {View} view
   * @param {Library} library
   */
  constructor(game, view, library) {
    this.game = game;
    this.view = view;
    this.library = library;
    this.#tip = game.node;
  }

  /** @param {() => void} listener Called after every change, from `begin` on. */
  watch(listener) {
    this.#listeners.push(listener);
  }

  announce() {
    for (const listener of this.#listeners) listener();
  }

  /** Saves the game, and lets the engine move if it is its turn. */
  begin() {
    this.library.keepCurrent(this.game);
    this.#search.stop();
    [this.hint, this.thought] = [null, 'idle'];
    this.#turn++;
    const isDue = this.isAnswerDue || (this.node === this.game.end && this.#isPlaying);
    if (this.isEnginesTurn && !this.game.isPaused && isDue) this.#playEngine();
    this.announce();
  }

  /** Saves a change of the notes or the names. */
  annotated() {
    this.library.keepCurrent(this.game);
    this.announce();
  }

  get node() {
    return this.game.node;
  }

  /** The position on the board, as the engine is asked about it. */
  get record() {
    return recordTo(this.game, this.node);
  }

  /** The line through the position on the board, from the root to its end. */
  get line() {
    return pathTo(isInGame(this.game, this.#tip) ? this.game.end : endOf(this.#tip));
  }

  get engineCount() {
    return SIDES.filter((side) => this.game.seats[side] === 'engine').length;
  }

  /** The turn of the opening that is due on the board, if any. */
  get opening() {
    return (this.activity === 'game' && this.view.opening?.turn) || null;
  }

  get isEnginesTurn() {
    const seat = this.game.seats[this.opening?.side ?? this.view.toMove];
    return this.activity === 'game' && !this.view.result && seat === 'engine';
  }

  /** Whether something else must happen before a person can play a stone. */
  get isWaiting() {
    return this.thought === 'move' || Boolean(this.opening?.choices.length);
  }

  get canHint() {
    return this.activity === 'game' && !this.view.result && this.thought === 'idle' && !this.opening;
  }

  /** Whether a move from here is the game's: at its end, after Undo, or against the engine while it goes on. */
  get #isPlaying() {
    const { game, node } = this;
    if (this.activity !== 'game' || game.isRecord) return false;
    if (!isInGame(game, node) || node.ply < settledPlies(game)) return false;
    const { ending, by } = game.end.notes;
    // The end of a game stands, unless it was played here and is taken back.
    if (ending) return game.isTakingBack && Boolean(by);
    return node === game.end || game.isTakingBack || this.engineCount > 0;
  }

  /** The nearest turn of a person, back or forward, as the engine would only answer again. @param {number} step */
  turnTarget(step) {
    const { game, node, line } = this;
    const isStop = (/** @type {MoveNode} */ { ply }) => {
      const next = line[ply + 1]?.notes;
      if (ply < settledPlies(game)) return false;
      if (!next || this.engineCount !== 1) return true;
      return next.isGiven && next.by ? next.by === 'human' : game.seats[sideAfter(game, ply)] === 'human';
    };
    return step < 0 ? line.slice(0, node.ply).findLast(isStop) : line.slice(node.ply + 1).find(isStop);
  }

  /**
   * Runs a change once those before it are done. Each asks the engine first, so one that fails changes nothing.
   * @param {() => unknown} change
   */
  #attempt(change) {
    const done = this.#queue.then(change);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {() => unknown} change */
  #change(change) {
    return this.#attempt(change).catch(complain);
  }

  /** @type {(node: MoveNode, view: View, isAnswerDue?: boolean) => void} */
  #arrive(node, view, isAnswerDue = false) {
    if (view.result) node.notes.ending ??= { result: view.result };
    if (pathTo(this.#tip)[node.ply] !== node) this.#tip = node;
    [this.game.node, this.view, this.isAnswerDue, this.preview] = [node, view, isAnswerDue, null];
    this.pointed = null;
    this.begin();
  }

  /** @param {MoveNode} node */
  async #show(node) {
    this.#arrive(node, await viewOf(this.game, recordTo(this.game, node)));
  }

  /** @param {MoveNode} end */
  #endAt(end) {
    promote(end);
    this.game.end = end;
  }

  /** @type {(choose: () => MoveNode | null | undefined, isTakingBack?: boolean) => Promise<unknown>} */
  goTo = (choose, isTakingBack = false) =>
    this.#change(async () => {
      const node = this.activity === 'editor' ? null : choose();
      if (!node || node === this.node) return;
      if (this.engineCount === 2) this.game.isPaused = true;
      this.game.isTakingBack = isTakingBack;
      await this.#show(node);
    });

  /** Leaves a variation for the position of the game from which it set out. */
  backToGame() {
    return this.goTo(() => {
      if (this.activity !== 'game') return null;
      this.#tip = this.game.end;
      return pathTo(this.node).findLast((node) => isInGame(this.game, node));
    });
  }

  /** @type {(by: Notes['by'], clicks: Click[], withdrawn?: string) => Promise<void>} An offer may be `withdrawn`. */
  #act = async (by, clicks, withdrawn) => {
    const { game, record } = this;
    const isPlaying = this.#isPlaying;
    const [moves, choices] = [
      [...record.moves],
      record.opening?.choices.filter(({ choice }) => choice !== withdrawn) ?? [],
    ];
    for (const { cell, choice } of clicks) {
      if (cell) moves.push(cell);
      if (choice) choices.push({ ply: moves.length, choice });
    }
    const opening = isPlaying && record.opening ? { ...record.opening, choices } : null;
    const view = await viewOf(game, { ...record, opening, moves });

    if (opening) {
      const { isSwapped } = view.opening ?? {};
      const isSwap = isSwapped !== (game.opening?.isSwapped ?? this.view.opening?.isSwapped);
      [game.seats, game.names] = [swapped(game.seats, isSwap), swapped(game.names, isSwap)];
      game.opening = { ...opening, isSwapped };
    }
    const notes = { by, ...(moves.length <= (view.opening?.given ?? 0) && { isGiven: true }) };
    const node = growLine(this.node, moves.slice(this.node.ply), notes);
    if (isPlaying && !isInGame(game, node)) {
      Object.assign(node.notes, notes);
      this.#endAt((this.#tip = node));
    }
    if (by === 'human' && this.engineCount === 1) game.isPaused = false;
    this.#arrive(node, view, true);
  };

  /** Makes a person's choice in the opening. @param {string} choice */
  choose(choice) {
    const isOffered = () => this.opening?.choices.includes(choice) && this.thought !== 'move';
    return this.#change(() => isOffered() && this.#act('human', [{ choice }]));
  }

  /**
   * Plays or tries a person's move.
   * @param {() => string | null} choose Gives the cell, or throws the reason why not.
   */
  play(choose) {
    return this.#change(async () => {
      // A move made partway along a line goes on from the stones that are seen. At its end, a click puts it away.
      const { preview } = this;
      if (preview && preview.count === preview.cells.length) return this.showLine([]);
      if (preview) await this.#tryLine(preview.cells, preview.count);
      const cell = this.view.result || this.thought === 'move' ? null : choose();
      if (!cell) return;
      if (this.isWaiting)
        throw new Error(`choose a ${this.opening?.task === 'colour' ? 'colour' : 'number'} first`);
      if (this.opening?.task !== 'offer') await this.#act('human', [{ cell }]);
      else if (this.view.opening?.offers.includes(cell)) await this.#act('human', [], cell);
      else await this.#act('human', [{ choice: cell }]);
    });
  }

  /** Lays the first `count` stones of a line on the board. @type {(cells: string[], count?: number) => void} */
  showLine = (cells, count = cells.length) => {
    this.pointed = null;
    this.preview = count > 0 ? { cells, count: Math.min(count, cells.length) } : null;
    this.announce();
  };

  /** @type {(cells: string[], count: number) => Promise<void>} */
  #tryLine = async (cells, count) => {
    const { record, node } = this;
    const moves = [...record.moves, ...cells.slice(0, count)];
    const view = await viewOf(this.game, { ...record, moves, opening: null });
    this.#tip = growLine(node, cells);
    this.#arrive(pathTo(this.#tip)[moves.length], view);
  };

  /** Adds a line as a variation, and shows `count` of its moves. @type {(cells: string[], count: number) => Promise<unknown>} */
  addLine = (cells, count) => {
    const from = this.node;
    return this.#change(() => from === this.node && this.#tryLine(cells, count));
  };

  /** @param {Partial<Game>} change The new players, level or pause. */
  set(change) {
    Object.assign(this.game, change);
    this.isAnswerDue ||= change.isPaused === false;
    this.begin();
  }

  /** @param {Session['activity']} activity */
  turnTo(activity) {
    [this.activity, this.isAnswerDue, this.preview] = [activity, false, null];
    this.begin();
  }

  /** Makes the line on the board the game. */
  promote() {
    return this.#change(() => {
      const { game, node } = this;
      if (this.activity !== 'game' || isInGame(game, node)) return;
      this.edits.push({ name: 'promotion', node, end: game.end, opening: game.opening });
      // A variation that left the game within its opening was not bound by the rule.
      const fork = pathTo(node).filter((each) => isInGame(game, each)).length;
      if (
        pathTo(game.end)
          .slice(1, fork + 1)
          .every(({ notes }) => notes.isGiven)
      )
        game.opening = null;
      this.#endAt(endOf(this.#tip));
      return this.#show(node);
    });
  }

  /** Deletes the last move shown, and all after it. */
  prune() {
    return this.#change(async () => {
      const { game, node } = this;
      if (!node.parent || this.activity !== 'game') return;
      const view = await viewOf(game, recordTo(game, node.parent));
      this.edits.push({ name: 'deletion', node, end: game.end, opening: game.opening });
      if (isInGame(game, node) && node.ply <= settledPlies(game)) game.opening = null;
      this.#endAt(isInGame(game, node) ? node.parent : game.end);
      prune(node);
      [this.#tip, game.isPaused] = [node.parent, this.engineCount > 0];
      this.#arrive(node.parent, view);
    });
  }

  /** Undoes the last promotion or deletion. */
  restore() {
    return this.#change(() => {
      const edit = this.activity === 'game' && this.edits.pop();
      if (!edit) return;
      // A deleted move may have been played again since, so nodes are found by their moves.
      const [node, end] = [edit.node, edit.end].map((old) => growLine(this.game.root, cellsTo(old)));
      if (node !== edit.node) merge(node, edit.node);
      const hasChangedGame = edit.name === 'promotion' || pathTo(end)[node.ply] === node;
      if (hasChangedGame) this.game.opening = edit.opening;
      this.#endAt(hasChangedGame ? end : this.game.end);
      return this.#show((this.#tip = node));
    });
  }

  /**
   * Puts another game on the board. The one before stays in the library. Rejects if the engine refuses the new one.
   * @param {Game} game
   * @param {(game: Game) => Game} [adopt] May give another copy of it, which is then shown at the same place.
   */
  switchTo(game, adopt = () => game) {
    return this.#attempt(async () => {
      const view = await viewOf(game);
      this.game = adopt(game);
      [this.#tip, this.edits, this.activity] = [growLine(this.game.root, view.moves), [], 'game'];
      this.#arrive(this.#tip, { ...view, rules: this.game.rules });
    });
  }

  /** Opens a game from a file or a link, which may be kept already. @param {Game} game */
  load(game) {
    return this.switchTo(game, () => this.library.adopt(game));
  }

  /** Starts a game of its own against the engine, in which the moves so far are given and the person is to move. */
  playEngineFromHere() {
    const game = { ...afresh(this.game), opening: null };
    game.seats = { x: 'human', o: 'human', [other(this.view.toMove)]: 'engine' };
    game.node = game.end = growLine(game.root, this.view.moves, { isGiven: true });
    return this.switchTo(game);
  }

  async askForHint() {
    if (!this.canHint) return;
    const take = (/** @type {Session['hint']} */ hint) => ([this.hint, this.thought] = [hint, 'idle']);
    this.thought = 'hint';
    this.announce();
    if (await this.#search.run('hint', this.record, take, this.#fail)) this.announce();
  }

  #playEngine() {
    const [{ level, seed }, turn] = [this.game, this.#turn];
    const pause = new Promise((resolve) => setTimeout(resolve, SHORTEST_THOUGHT_MS));
    const take = async (/** @type {Click[]} */ clicks) => {
      await pause;
      this.#attempt(() => turn === this.#turn && this.#act(level, clicks)).catch(this.#fail);
    };
    this.thought = 'move';
    this.#search.run('move', { ...this.record, level, seed }, take, this.#fail);
  }

  /** @param {unknown} error */
  #fail = (error) => {
    complain(error);
    this.thought = 'idle';
    this.announce();
  };
}
