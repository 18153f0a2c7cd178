// A whole game: making one, what it says of itself, and the form in which the engine reads and writes it.

/** @import { Draft, Family, Game, GameTree, MoveNode, Side, View } from './types.js' */

import { ask } from './api.js';
import { SIDES, sideAfter } from './names.js';
import { cellsTo, endOf, flatten, grow, growLine, indices, newRoot, pathTo } from './tree.js';

export const newId = () => `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 10)}`;

/** As SGF spells it. @param {number} time */
export const localDate = (time) =>
  new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);

/** @type {(game: {game: string, start?: string | null}, node: MoveNode) => import('./types.js').GameRecord} */
export const recordTo = ({ game, start = null }, node) => ({ game, start, moves: cellsTo(node) });

/**
 * A game with no variations. The engine spells its moves, which may come as columns.
 * @param {import('./types.js').GameRecord} record
 * @param {number} ply How many of the moves are on the board.
 * @returns {Promise<Draft>}
 */
export async function draftOfLine(record, ply) {
  /** @type {View} */
  const view = await ask('view', { record });
  const { game, start, moves } = view.record;
  const root = newRoot();
  return { game, start, root, node: pathTo(growLine(root, moves))[Math.min(ply, moves.length)] };
}

/**
 * Has the engine check the main line, and fills in what the draft leaves open.
 * @param {Draft} draft
 * @param {number} level
 * @returns {Promise<Game>}
 */
export async function completed({ family, ...draft }, level) {
  const end = endOf(draft.root);
  /** @type {View} */
  const { record, rules, first, result, whyNoSwap2 } = await ask('view', { record: recordTo(draft, end) });
  if (draft.swap2 && whyNoSwap2) throw new Error(whyNoSwap2);
  if (result) end.notes.ending = { result };
  // Crosses and stones suit the same games, so the person's choice stands.
  const suits = [family, rules.family].every((name) => name === 'tictactoe' || name === 'gomoku');
  return {
    id: newId(),
    revision: null,
    changed: Date.now(),
    names: { x: null, o: null },
    date: localDate(Date.now()),
    title: null,
    seats: { x: 'human', o: 'human' },
    level,
    seed: 1 + Math.floor(Math.random() * 2 ** 32),
    isPaused: false,
    ...draft,
    game: record.game,
    start: record.start ?? null,
    rules: suits ? { ...rules, family: /** @type {Family} */ (family) } : rules,
    first,
    node: draft.node ?? end,
  };
}

/** @param {Game} game */
export const mainLine = (game) => pathTo(endOf(game.root));

/** @param {Game} game */
export const endingOf = (game) => mainLine(game).findLast(({ notes }) => notes.ending)?.notes.ending;

/**
 * The name given to a side, or else who played its moves of the main line.
 * @type {(game: Game, side: Side) => string | null}
 */
export function playerName(game, side) {
  const own = mainLine(game).filter(
    ({ ply, notes }) => notes.by && !notes.isGiven && sideAfter(game, ply - 1) === side,
  );
  const players = new Set(
    own.map(({ notes }) => (notes.by === 'human' ? 'Person' : `inarow level ${notes.by}`)),
  );
  return game.names[side] ?? ([...players].join(' and ') || null);
}

/** @type {(game: Game) => GameTree} */
export function toTree(game) {
  const moves = flatten(game.root).slice(1);
  const [places, ending] = [indices(moves), endingOf(game)];
  return {
    game: game.game,
    start: game.start,
    moves: moves.map(({ cell, parent, notes }) => ({
      cell,
      parent: places.get(parent) ?? null,
      comment: notes.comment,
    })),
    names: SIDES.map((side) => playerName(game, side)),
    date: game.date,
    comment: game.root.notes.comment ?? '',
    opening: mainLine(game).filter(({ notes }) => notes.isGiven).length,
    result: ending?.result ?? null,
    forfeit: ending?.how ?? null,
  };
}

/** @type {(tree: GameTree) => Draft} */
export function fromTree({ game, start, moves, names, date, comment, opening, result, forfeit }) {
  const root = newRoot(comment ? { comment } : {});
  /** @type {MoveNode[]} */
  const nodes = [];
  for (const move of moves) {
    const node = grow(move.parent === null ? root : nodes[move.parent], move.cell);
    // A file may give the same move twice from one position.
    if (move.comment) node.notes.comment = [node.notes.comment, move.comment].filter(Boolean).join('\n');
    nodes.push(node);
  }
  for (const node of pathTo(endOf(root)).slice(1, opening + 1)) node.notes.isGiven = true;
  if (result) endOf(root).notes.ending = { result, how: forfeit };
  return { game, start, root, names: { x: names[0], o: names[1] }, date };
}

/** @type {(games: Game[]) => Promise<string>} */
export const toSgf = async (games) => (await ask('export', games.map(toTree))).sgf;
