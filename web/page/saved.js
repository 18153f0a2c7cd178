// The format of a saved game. It has a version, and every version stays readable.

/** @import { Draft, Game, MoveNode } from './types.js' */

import { draftOfLine } from './game.js';
import { FAULTS, SIDES } from './names.js';
import { isSoundSwap2 } from './swap2.js';
import { flatten, grow, indices, newRoot } from './tree.js';

const VERSION = 2;

/** A short digest, to tell texts apart: 64 bits of two multiplicative hashes. @param {string} text */
export function digest(text) {
  let [low, high] = [0x811c9dc5, text.length];
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = Math.imul(high ^ (low >>> 13), 0x9e3779b1);
  }
  return `${(low >>> 0).toString(36)}${(high >>> 0).toString(36)}`;
}

/**
 * The root first, and then the moves depth first, each with the index of its parent.
 * @param {MoveNode[]} nodes
 */
function rows(nodes) {
  const places = indices(nodes);
  return nodes.map(({ cell, parent, notes }) => ({
    ...(parent && { cell, parent: places.get(parent) }),
    ...notes,
  }));
}

/** Changes with the moves, the notes and the names, which a person would be sorry to lose. @param {Game} game */
export const revisionOf = (game) => digest(JSON.stringify([game.names, rows(flatten(game.root))]));

/** @param {Game} game */
export function writeSaved({ root, node, ...details }) {
  const nodes = flatten(root);
  return JSON.stringify({ version: VERSION, ...details, at: nodes.indexOf(node), nodes: rows(nodes) });
}

/** @type {(isSound: unknown) => void} */
function check(isSound) {
  if (!isSound) throw new Error('it is damaged');
}

/** @type {(saved: any, version: number) => void} */
function checkCommon(saved, version) {
  if (saved?.version > VERSION)
    throw new Error(`its format is version ${saved.version}, and this page reads up to ${VERSION}`);
  check(
    saved?.version === version &&
      SIDES.every((side) => ['human', 'engine'].includes(saved.seats?.[side])) &&
      [saved.level, saved.seed].every((number) => Number.isSafeInteger(number) && number >= 0) &&
      saved.level >= 1 &&
      saved.level <= 10,
  );
}

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/**
 * The engine checks the moves as they are shown; the rest is checked here.
 * @type {(text: string) => Game}
 */
export function readSaved(text) {
  const saved = parse(text);
  checkCommon(saved, VERSION);
  const { at, nodes: savedNodes, ...details } = saved;
  delete details.version;
  check(['connect4', 'tictactoe', 'gomoku', 'renju'].includes(details.rules?.family) && details.names);
  check(new Date(details.changed).getTime() >= 0 && isSoundSwap2(details.swap2));
  check(Array.isArray(savedNodes) && savedNodes.every(Boolean) && typeof details.id === 'string');
  /** @type {MoveNode[]} */
  const nodes = [];
  for (const { cell, parent, ...notes } of savedNodes) {
    check(nodes.length === 0 || (nodes[parent] && typeof cell === 'string'));
    check(
      !notes.fault || (Object.hasOwn(FAULTS, notes.fault.name) && notes.fault.better && notes.fault.score),
    );
    nodes.push(nodes.length === 0 ? newRoot(notes) : grow(nodes[parent], cell, notes));
  }
  check(nodes[at]);
  return { ...details, root: nodes[0], node: nodes[at] };
}

/**
 * Version 1 held one line of moves, and the place in it.
 * @type {(text: string) => Promise<Draft>}
 */
export async function readVersion1(text) {
  const saved = parse(text);
  checkCommon(saved, 1);
  const { record, ply, seats, level, seed, title } = saved;
  check(Number.isSafeInteger(ply) && ply >= 0);
  return {
    ...(await draftOfLine(record, ply)),
    seats,
    level,
    seed,
    date: null,
    title: typeof title === 'string' ? title : null,
  };
}
