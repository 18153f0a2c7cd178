// A whole game: making one, what it says of itself, and the form in which the engine reads and writes it.

import { ask } from './api.js';
import { SIDES, sideAfter, swapped } from './names.js';
import { cellsTo, grow, newRoot, pathTo } from './tree.js';

export const newId = () => `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 10)}`;

/** As SGF spells it. @param {number} time */
export const localDate = (time) =>
  new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);

/** What no two games share. */
function blank() {
  const root = newRoot();
  return {
    id: newId(),
    revision: null,
    changed: Date.now(),
    date: localDate(Date.now()),
    title: null,
    names: { x: null, o: null },
    seed: 1 + Math.floor(Math.random() * 2 ** 32),
    isPaused: false,
    isRecord: false,
    isTakingBack: false,
    root,
    end: root,
    node: root,
  };
}

/** A new game that begins as `game` did. @type {(game: Game) => Game} */
export const afresh = (game) => ({
  ...game,
  ...blank(),
  seats: swapped(game.seats, Boolean(game.opening?.isSwapped)),
  opening: game.opening && { rule: game.opening.rule, choices: [] },
});

/** @type {(game: Game, node: MoveNode) => boolean} */
export const isInGame = (game, node) => pathTo(game.end)[node.ply] === node;

/** The stones up to the last choice of the opening, which cannot be taken back. @param {Game} game */
export const settledPlies = (game) => game.opening?.choices.at(-1)?.ply ?? 0;

/** @type {(game: Game, node: MoveNode) => GameRecord} The opening rule binds only the game, not what is tried. */
export function recordTo(game, node) {
  const isBound = isInGame(game, node) && node.ply >= settledPlies(game);
  return { game: game.game, start: game.start, moves: cellsTo(node), opening: isBound ? game.opening : null };
}

/**
 * The name given to a side, or else who played its moves.
 * @type {(game: Game, side: Side) => string | null}
 */
export function playerName(game, side) {
  const players = pathTo(game.end)
    .filter(({ ply, notes }) => notes.by && !notes.isGiven && sideAfter(game, ply - 1) === side)
    .map(({ notes }) => (notes.by === 'human' ? 'Person' : `inarow level ${notes.by}`));
  return game.names[side] ?? ([...new Set(players)].join(' and ') || null);
}

/** @type {(cells: string[]) => GameTree['moves']} */
export const lineOf = (cells) => cells.map((cell, index) => ({ cell, parent: index > 0 ? index - 1 : null }));

/** @type {(game: Game) => GameTree} */
export function toTree(game) {
  const { root, end } = game;
  /** @type {GameTree['moves']} */
  const moves = [];
  /** @type {(nodes: MoveNode[], parent: number | null) => void} */
  const list = (nodes, parent) => {
    for (const node of nodes) {
      moves.push({ cell: node.cell, parent, comment: node.notes.comment, ...node.notes.markup });
      // A file's main line runs to its last move. So what was tried after the game hangs on a repeat of that move.
      if (node === end && node.children.length > 0) moves.push({ cell: node.cell, parent });
      list(node.children, moves.length - 1);
    }
  };
  list(root.children, null);
  return {
    ...root.notes.markup,
    openingRecord: game.opening,
    game: game.game,
    start: game.start,
    moves,
    names: SIDES.map((side) => playerName(game, side)),
    date: game.date,
    comment: root.notes.comment ?? '',
    opening: pathTo(end).filter(({ notes }) => notes.isGiven).length,
    result: end.notes.ending?.result ?? null,
    forfeit: end.notes.ending?.how ?? null,
  };
}

/** A file may give the same move twice from one position. @type {(node: MoveNode, said: Markup & {comment?: string}) => void} */
function annotate({ notes }, { comment, marked, labels, properties, offers }) {
  if (comment) notes.comment = [notes.comment, comment].filter(Boolean).join('\n');
  if (marked || labels || properties || offers) notes.markup ??= { marked, labels, properties, offers };
}

/** Two people sit at the game. @type {(tree: CheckedTree, level: number, family?: string | null) => Game} */
export function fromTree(tree, level, family) {
  const { game, start, rules, first, names, date, result } = tree;
  const root = newRoot();
  annotate(root, tree);
  /** @type {MoveNode[]} */
  const nodes = [];
  let end = root;
  for (const move of tree.moves) {
    const node = grow(move.parent === null ? root : nodes[move.parent], move.cell);
    annotate(node, move);
    if (nodes.push(node) === node.ply) end = node;
  }
  for (const node of pathTo(end).slice(1, tree.opening + 1)) node.notes.isGiven = true;
  if (result) end.notes.ending = { result, how: tree.forfeit };
  // Crosses and stones suit the same games, so the person's choice stands.
  const suits = [family, rules.family].every((name) => name === 'tictactoe' || name === 'gomoku');
  return {
    ...blank(),
    ...{ game, start, first, date, level, root, end, node: end, opening: tree.openingRecord ?? null },
    rules: suits ? { ...rules, family: /** @type {Family} */ (family) } : rules,
    names: { x: names[0], o: names[1] },
    seats: { x: 'human', o: 'human' },
  };
}

/**
 * Has the engine check a game and its moves.
 * @type {(tree: Partial<GameTree>, level: number, family?: string | null) => Promise<Game>}
 */
export const checkedGame = async (tree, level, family) => fromTree(await ask('tree', tree), level, family);
