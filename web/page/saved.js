// The format of a saved game. It has a version, and every version stays readable.

import { checkedGame, lineOf, toTree } from './game.js';
import { FAULTS, SIDES } from './names.js';
import { endOf, flatten, grow, newRoot, pathTo, rows } from './tree.js';

const VERSION = 3;

/** A short digest, to tell values apart: 64 bits of two multiplicative hashes. @param {unknown} value */
export function digest(value) {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  let [low, high] = [0x811c9dc5, text.length];
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = Math.imul(high ^ (low >>> 13), 0x9e3779b1);
  }
  return `${(low >>> 0).toString(36)}${(high >>> 0).toString(36)}`;
}

/** @param {MoveNode} root */
const savedNodes = (root) =>
  rows(root).map(({ node, parent }) => ({ ...(node.parent && { cell: node.cell, parent }), ...node.notes }));

/** Changes with all that a person would be sorry to lose. @param {Game} game */
export const revisionOf = ({ names, opening, end, root }) =>
  digest([names, opening?.choices, end.ply, savedNodes(root)]);

/** `nodes` has the root and then the moves depth first, so the game's are the first `end`. `at` is an index. @param {Game} game */
export function writeSaved({ root, node, end, ...details }) {
  const [at, nodes] = [flatten(root).indexOf(node), savedNodes(root)];
  return JSON.stringify({ version: VERSION, ...details, at, end: end.ply, nodes });
}

/** @type {(isSound: unknown) => void} */
function check(isSound) {
  if (!isSound) throw new Error('it is damaged');
}

/** Checks what all versions share. @param {string} text */
function parse(text) {
  const saved = JSON.parse(text);
  if (saved?.version > VERSION)
    throw new Error(`its format is version ${saved.version}, and this page reads up to ${VERSION}`);
  check(SIDES.every((side) => ['human', 'engine'].includes(saved?.seats?.[side])));
  check([saved.level, saved.seed].every((number) => Number.isSafeInteger(number) && number >= 0));
  check(saved.level >= 1 && saved.level <= 10);
  return saved;
}

/**
 * The engine checks the moves as they are shown; the rest is checked here.
 * @type {(text: string) => Game}
 */
export function readSaved(text) {
  const { version, at, end, nodes: rows, swap2, ...details } = parse(text);
  check(['connect4', 'tictactoe', 'gomoku', 'renju'].includes(details.rules?.family) && details.names);
  check(new Date(details.changed).getTime() >= 0 && typeof details.id === 'string' && Array.isArray(rows));
  check(!details.opening || details.opening.choices.every(Boolean));
  /** @type {MoveNode[]} */
  const nodes = [];
  for (const { cell, parent, ...notes } of rows) {
    check(nodes.length === 0 || (nodes[parent] && typeof cell === 'string'));
    nodes.push(nodes.length === 0 ? newRoot(notes) : grow(nodes[parent], cell, notes));
  }
  const game = { ...details, root: nodes[0], node: nodes[at], end: nodes[end] };
  if (version === 2) upgradeVersion2(game, swap2);
  check(game.node && game.end);
  for (const { fault, value } of nodes.map(({ notes }) => notes))
    check((!fault || (Object.hasOwn(FAULTS, fault.name) && fault.score)) && (!value || value.score));
  return { ...game, revision: game.revision && revisionOf(game) };
}

/**
 * Version 2 did not say where the game ends, knew only swap2, and had names of its own for faults.
 * @type {(game: Game, swap2?: 'pending' | {ply: number, side: Side}) => void}
 */
function upgradeVersion2(game, swap2) {
  const line = pathTo(endOf(game.root));
  game.end = line.find(({ notes }) => notes.ending) ?? endOf(game.root);
  game.isRecord = Boolean(game.title ?? game.names.x ?? game.names.o) && !line.some(({ notes }) => notes.by);
  game.isTakingBack = false;
  const taken = typeof swap2 === 'object' ? [{ ply: swap2.ply, choice: swap2.side }] : [];
  const added = (taken[0] ?? game.end).ply > 3 ? [{ ply: 3, choice: 'add' }] : [];
  const isSwapped = taken.some(({ ply, choice }) => (ply === 3) === (choice === 'x'));
  game.opening = swap2 ? { rule: 'swap2', choices: [...added, ...taken], isSwapped } : null;
  if (swap2 === 'pending') for (const { notes } of line.slice(1)) notes.isGiven = true;
  for (const { notes } of flatten(game.root)) {
    const old = /** @type {any} */ (notes.fault);
    const name = old?.name.replace('allowed-win', 'loses').replace('doubtful', 'mistake').replace('-', '_');
    if (old) notes.fault = { ...old, name, better: old.better.cell };
  }
}

/**
 * Version 1 held one line of moves, and the place in it.
 * @type {(text: string) => Promise<Game>}
 */
export async function readVersion1(text) {
  const { record, ply, seats, level, seed, title } = parse(text);
  const game = await checkedGame({ ...record, moves: lineOf(record.moves ?? []) }, level);
  const node = pathTo(game.end)[ply] ?? game.end;
  return { ...game, id: `v1-${digest(text)}`, node, seats, seed, title: title ?? null, isRecord: !!title };
}

/** For SGF, which other programs read, and in which the saved form carries all the rest. @param {Game} game */
export const exportedTree = (game) => ({ ...toTree(game), saved: writeSaved(game) });

/** What another program could edit, less the white space that a reader may change. @param {GameTree} tree */
const editable = ({ game, start, moves, names, date, comment }) =>
  [
    game,
    start,
    names,
    date,
    comment,
    moves.map((move) => [move.cell, move.parent, move.comment, move.marked, move.labels]),
  ]
    .join()
    .replace(/[\s\p{Cc}?]/gu, '');

/** The game that `exportedTree` put in a file, unless the file has been edited since. @param {CheckedTree} tree */
export function savedIn(tree) {
  const game = tree.saved ? readSaved(tree.saved) : null;
  if (!game || editable(toTree(game)) !== editable(tree)) return null;
  // A result on the board is written even where the game itself has none.
  if (game.end.ply > 0 && (game.end.notes.ending?.result ?? null) !== tree.result) return null;
  return { ...game, first: tree.first, rules: { ...tree.rules, family: game.rules.family } };
}
