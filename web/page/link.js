// The format of a link. It has a version, and every version stays readable.
//
// Version 1 is one line of moves. Version 2 adds variations: each `var` is the number of the move that it follows, a
// dot, and its cells. Moves are numbered from 1 in the order in which the link gives them; 0 is the start.

/** @import { Draft, Game } from './types.js' */

import { ask } from './api.js';
import { draftOfLine, playerName } from './game.js';
import { SIDES } from './names.js';
import { flatten, grow, indices } from './tree.js';

const VERSION = 2;

/** @param {Game} game */
export function linkTo(game) {
  const nodes = flatten(game.root);
  const places = indices(nodes);
  const lines = [''];
  for (const [index, { cell, parent }] of nodes.entries()) {
    if (parent && parent !== nodes[index - 1]) lines.push(`${places.get(parent)}.`);
    lines[lines.length - 1] += cell;
  }
  const [moves, ...variations] = lines;
  // The oldest version that holds the game, so that the most people can open it.
  const fields = new URLSearchParams({ v: variations.length > 0 ? '2' : '1', game: game.game });
  if (!game.game.startsWith(game.rules.family)) fields.set('look', game.rules.family);
  for (const side of SIDES) if (game.names[side]) fields.set(side, playerName(game, side) ?? '');
  if (game.start) fields.set('start', game.start);
  if (moves) fields.set('moves', moves);
  for (const variation of variations) fields.append('var', variation);
  if (variations.length > 0) fields.set('at', String(places.get(game.node)));
  else if (game.node.ply < nodes.length - 1) fields.set('ply', String(game.node.ply));
  return `${location.origin}${location.pathname}#${fields}`;
}

/** @param {string | null} text */
const words = (text) => text?.match(/\D+\d*|\d+/g) ?? [];

/**
 * The game of the first link in `text`, checked by the engine.
 * @param {string} text
 * @returns {Promise<Draft | null>} Null if there is no link of ours.
 */
export async function readLink(text) {
  // A sentence or a bracket may close right after a link.
  const fragment = /#(v=\d[^\s"')\]>]*)/.exec(text)?.[1].replace(/[.,;:!?*]+$/, '');
  if (!fragment) return null;
  const fields = new URLSearchParams(fragment.replaceAll('&amp;', '&'));
  if (!['1', '2'].includes(fields.get('v') ?? ''))
    throw new Error(
      `its format is version ${fields.get('v')}, and this page reads up to ${VERSION}. Update inarow`,
    );
  const number = (/** @type {string} */ name) =>
    /^\d+$/.test(fields.get(name) ?? '') ? Number(fields.get(name)) : Infinity;
  const record = {
    game: fields.get('game') ?? '',
    start: fields.get('start'),
    moves: words(fields.get('moves')),
  };
  const draft = await draftOfLine(record, number('ply'));

  const nodes = flatten(draft.root);
  for (const variation of fields.getAll('var')) {
    const [, after, cells] = /^(\d+)\.((?:[a-z][1-9]\d?)+)$/.exec(variation) ?? [];
    let node = nodes[Number(after)];
    if (!node) throw new Error('a variation is damaged. Ask for the whole link again');
    for (const cell of words(cells)) nodes.push((node = grow(node, cell)));
  }
  if (fields.has('var')) {
    const moves = flatten(draft.root).slice(1);
    const places = indices(moves);
    await ask('export', [
      { ...record, moves: moves.map(({ cell, parent }) => ({ cell, parent: places.get(parent) })) },
    ]);
  }
  const names = { x: fields.get('x'), o: fields.get('o') };
  return { ...draft, node: nodes[number('at')] ?? draft.node, names, family: fields.get('look') };
}
