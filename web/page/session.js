// The game in this tab: its tree, the place in it, who plays, and the engine's turns.

/** @import { Details, Draft, Game, MoveNode, Notes, Side, Step, View } from './types.js' */
/** @import { Library } from './library.js' */

import { ask } from './api.js';
import { complain } from './dom.js';
import { completed, recordTo } from './game.js';
import { SIDES } from './names.js';
import { actorAfter, choiceOf, openingTurn, takeSide } from './swap2.js';
import { endOf, grow, growLine, pathTo, promote, prune } from './tree.js';

/** An instant reply would land before the person's own move has. */
const SHORTEST_THOUGHT_MS = 450;

/**
 * The position of `node`, and of any `further` moves.
 * @type {(game: Game, node: MoveNode, further?: string[]) => Promise<View>}
 */
async function viewOf(game, node, further = []) {
  const record = recordTo(game, node);
  record.moves.push(...further);
  return { ...(await ask('view', { record })), rules: game.rules };
}

export class Session {
  /** @type {'idle' | 'move' | 'hint'} What the engine is thinking about. */
  thought = 'idle';
  /** @type {Step | null} */
  hint = null;
  /** @type {'game' | 'editor' | 'puzzle' | 'forced-win'} What the board is used for. The engine plays only a game. */
  activity = 'game';
  /** Counts the changes of the tree and its notes, so that a list can tell when to redraw. */
  edition = 0;
  /** @type {(() => void)[]} */
  #listeners = [];
  /** @type {Promise<unknown>} Changes take turns, so that quick clicks are all played, and in order. */
  #queue = Promise.resolve();
  #search = new AbortController();
  /** @type {{undo: () => void, node: MoveNode, name: string}[]} */
  #edits = [];
  /** The furthest move shown of the line at hand, so that stepping back and forward stays in a variation. */
  #tip;
  /** Whether the engine should move here even though the game goes on. */
  #isEngineAsked = false;
  /** Whether the person has chosen to add two stones to the offer on the board. */
  #isAdding = false;

  /** @type {(game: Game, library: Library) => Promise<Session>} */
  static open = async (game, library) => new Session(game, await viewOf(game, game.node), library);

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

  /** Saves the game, and lets the engine move if it is its turn. */
  begin() {
    this.library.keepCurrent(this.game);
    this.#search.abort();
    this.hint = null;
    this.thought = 'idle';
    const isAtEnd = this.node.children.length === 0 && !this.node.notes.ending;
    if (this.isEnginesTurn && !this.game.isPaused && (isAtEnd || this.#isEngineAsked)) this.#playEngine();
    this.announce();
  }

  announce() {
    for (const listener of this.#listeners) listener();
  }

  /** Saves a change of the notes or the names. */
  annotated() {
    this.edition++;
    this.library.keepCurrent(this.game);
    this.announce();
  }

  get node() {
    return this.game.node;
  }

  /** The line through the position on the board, from the root to its end. */
  get line() {
    return pathTo(endOf(this.#tip));
  }

  get isEnginesTurn() {
    return this.activity === 'game' && !this.view.result && actorAfter(this.game, this.node.ply) === 'engine';
  }

  /** The turn of swap2 that is due on the board, if any. */
  get opening() {
    const turn = this.activity === 'game' && !this.view.result ? openingTurn(this.game, this.node.ply) : null;
    return turn && { ...turn, isChoice: turn.isChoice && !this.#isAdding };
  }

  /** Whether something else must happen before a person can play a stone. */
  get isWaiting() {
    return this.thought === 'move' || Boolean(this.opening?.isChoice);
  }

  get canHint() {
    return this.activity === 'game' && !this.view.result && this.thought === 'idle' && !this.opening;
  }

  get engineCount() {
    return SIDES.filter((side) => this.game.seats[side] === 'engine').length;
  }

  /** The moves up to the position on the board. */
  get shown() {
    return recordTo(this.game, this.node);
  }

  /** The nearest earlier turn of a person, as the engine would only answer again. */
  get undoTarget() {
    return this.line.findLast((node) => node.ply < this.node.ply && this.#isStop(node));
  }

  get redoTarget() {
    return this.line.find(
      (node) => node.ply > this.node.ply && (this.#isStop(node) || node.children.length === 0),
    );
  }

  /** What `restore` would undo. */
  get lastEdit() {
    return this.#edits.at(-1);
  }

  /** @param {MoveNode} node */
  #isStop({ ply }) {
    if (ply < (choiceOf(this.game)?.ply ?? 0)) return false;
    return actorAfter(this.game, ply) === 'human' || this.engineCount === 2;
  }

  /**
   * Runs a change once those before it are done. Each asks the engine first, so one that fails changes nothing.
   * @param {() => Promise<unknown> | unknown} change
   */
  #attempt(change) {
    const done = this.#queue.then(change);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {() => Promise<unknown> | unknown} change */
  #change(change) {
    return this.#attempt(change).catch(complain);
  }

  /** @type {(node: MoveNode, view: View, isEngineAsked?: boolean) => void} */
  #arrive(node, view, isEngineAsked = false) {
    if (view.result) node.notes.ending ??= { result: view.result };
    if (pathTo(this.#tip)[node.ply] !== node) this.#tip = node;
    [this.game.node, this.view, this.#isEngineAsked] = [node, view, isEngineAsked];
    this.#isAdding = false;
    this.begin();
  }

  /** @param {() => MoveNode | null | undefined} choose */
  goTo(choose) {
    return this.#change(async () => {
      const node = this.activity === 'editor' ? null : choose();
      if (!node || node === this.node) return;
      const view = await viewOf(this.game, node);
      if (this.engineCount === 2) this.game.isPaused = true;
      this.#arrive(node, view);
    });
  }

  /**
   * Plays moves. In swap2, the player may first take a `side`.
   * @type {(cells: string[], notes: Notes, side?: Side) => Promise<void>}
   */
  #add = async (cells, notes, side) => {
    const view = await viewOf(this.game, this.node, cells);
    if (side) takeSide(this.game, this.node, side);
    this.edition++;
    const end = cells.reduce((node, cell) => grow(node, cell, { ...notes }), this.node);
    this.#arrive(end, view, true);
  };

  /** Makes a person's choice of colour in swap2. @param {Side} side */
  take(side) {
    return this.#change(() => {
      if (!this.opening?.isChoice || this.thought === 'move') return;
      if (this.engineCount === 1) this.game.isPaused = false;
      return this.#add([], {}, side);
    });
  }

  /** Lets a person add two stones to an offer of swap2. */
  addTwo() {
    return this.#change(() => {
      this.#isAdding = this.node.ply < (this.opening?.goal ?? 0);
      this.announce();
    });
  }

  /**
   * Plays a person's move. From an earlier position it starts a variation.
   * @param {(view: View) => string | null} choose Gives the cell, or throws the reason why not.
   */
  play(choose) {
    return this.#change(() => {
      const cell = this.view.result || this.thought === 'move' ? null : choose(this.view);
      if (cell && this.opening?.isChoice) throw new Error('choose a colour first');
      if (cell && this.engineCount === 1 && this.activity === 'game') this.game.isPaused = false;
      return cell && this.#add([cell], { by: 'human' });
    });
  }

  /**
   * Adds a line after `from`, and shows the first `count` of its moves.
   * @type {(from: MoveNode, cells: string[], count: number) => Promise<unknown>}
   */
  addLine = (from, cells, count) =>
    this.#change(async () => {
      if (from !== this.node) return;
      const view = await viewOf(this.game, from, cells.slice(0, count));
      this.#tip = growLine(from, cells);
      this.edition++;
      // The engine would bury the line under a reply.
      this.game.isPaused = this.engineCount > 0;
      this.#arrive(pathTo(this.#tip)[from.ply + count], view);
    });

  /** @param {() => Partial<Details>} decide The new players, level or pause. */
  set(decide) {
    return this.#change(() => {
      const change = decide();
      Object.assign(this.game, change);
      this.#isEngineAsked ||= change.isPaused === false;
      this.begin();
    });
  }

  /** @param {Session['activity']} activity */
  turnTo(activity) {
    // After a puzzle or a forced win, the engine waits to be asked.
    if (
      this.engineCount > 0 &&
      activity !== this.activity &&
      this.activity !== 'editor' &&
      activity !== 'editor'
    )
      this.game.isPaused = true;
    this.activity = activity;
    this.begin();
  }

  promote() {
    return this.#change(() => {
      if (this.activity !== 'game' || pathTo(endOf(this.game.root))[this.node.ply] === this.node) return;
      this.#edits.push({ undo: promote(this.node), node: this.node, name: 'promotion' });
      this.annotated();
    });
  }

  /** Deletes the last move shown, and all after it. */
  prune() {
    return this.#change(async () => {
      const { node } = this;
      if (!node.parent || this.activity !== 'game') return;
      const view = await viewOf(this.game, node.parent);
      this.#edits.push({ undo: prune(node), node, name: 'deletion' });
      this.edition++;
      this.#tip = node.parent;
      this.game.isPaused = this.engineCount > 0;
      this.#arrive(node.parent, view);
    });
  }

  /** Undoes the last promotion or deletion. */
  restore() {
    return this.#change(async () => {
      const edit = this.lastEdit;
      if (!edit || this.activity !== 'game') return;
      const view = await viewOf(this.game, edit.node);
      this.#edits.pop()?.undo();
      this.edition++;
      // Undoing may merge moves that were played again, so the node is found by its moves.
      this.#tip = growLine(this.game.root, view.record.moves);
      this.#arrive(this.#tip, view);
    });
  }

  /**
   * Puts another game on the board. The one before stays in the library. Rejects if the engine refuses the new one.
   * @param {() => Promise<Game> | Game} make
   */
  switchTo(make) {
    return this.#attempt(async () => {
      const game = await make();
      const view = await viewOf(game, game.node);
      [this.game, this.#tip, this.#edits, this.activity] = [game, game.node, [], 'game'];
      this.edition++;
      this.#arrive(game.node, view);
    });
  }

  /** @param {Draft} draft */
  start(draft) {
    return this.switchTo(() => completed(draft, this.game.level));
  }

  /** As `start`, but a game that is kept already is not kept twice. @param {Draft} draft */
  load(draft) {
    return this.switchTo(async () => {
      const game = await completed(draft, this.game.level);
      const twin = this.library.twinFinder()(game);
      if (!twin) return game;
      return { ...twin, seats: game.seats, node: growLine(twin.root, recordTo(game, game.node).moves) };
    });
  }

  async askForHint() {
    if (!this.canHint) return;
    this.hint = (await this.#think('hint', 'move', { record: this.shown }))?.[0] ?? this.hint;
    this.announce();
  }

  async #playEngine() {
    const { level, seed } = this.game;
    const turn = openingTurn(this.game, this.node.ply);
    const question = { record: this.shown, level, seed };
    const thinking = this.#think('move', turn ? 'swap2' : 'move', question, SHORTEST_THOUGHT_MS);
    const { signal } = this.#search;
    const cells = (await thinking)?.slice(0, turn ? undefined : 1).map(({ cell }) => cell);
    if (!cells) return;
    if (cells.length === 0 && !turn?.isChoice) return this.#fail('every stone here would end the game');
    // At a choice, no stone takes X and one takes O.
    const side = turn?.isChoice ? SIDES[cells.length] : undefined;
    this.#attempt(() => signal.aborted || this.#add(cells, { by: level }, side)).catch((error) =>
      this.#fail(error),
    );
  }

  /**
   * @param {'move' | 'hint'} thought
   * @param {'move' | 'swap2'} route
   * @param {object} question
   * @returns {Promise<Step[] | null>} Null if it failed, or if the game changed meanwhile.
   */
  async #think(thought, route, question, leastMs = 0) {
    const { signal } = (this.#search = new AbortController());
    this.thought = thought;
    if (thought === 'hint') this.announce();
    const pause = new Promise((resolve) => setTimeout(resolve, leastMs));
    try {
      /** @type {[{moves: Step[]}, unknown]} */
      const [line] = await Promise.all([ask(route, question, signal), pause]);
      signal.throwIfAborted();
      if (thought === 'hint') this.thought = 'idle';
      return line.moves;
    } catch (error) {
      if (!signal.aborted) this.#fail(error);
      return null;
    }
  }

  /** @param {unknown} error */
  #fail(error) {
    complain(error);
    this.thought = 'idle';
    this.announce();
  }
}
