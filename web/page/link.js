// The format of a link, whose fields `docs/board.md` lists. Each version adds to the one before.

import { checkedGame, toTree } from './game.js';
import { digest } from './saved.js';
import { flatten, grow, growLine, newRoot, pathTo, rows } from './tree.js';

const VERSION = 3;

/** @param {Game} game */
export function linkTo(game) {
  const { start, names, date, opening: given, result, forfeit } = toTree(game);
  const nodes = rows(game.root);
  const lines = [''];
  for (const [index, { node, parent }] of nodes.entries()) {
    if (parent < index - 1) lines.push(`${parent}.`);
    lines[lines.length - 1] += node.cell;
  }
  const at = nodes.findIndex(({ node }) => node === game.node);
  // A name such as "Person" describes who has moved so far, and would be wrong once the game goes on.
  const isNamed = game.isRecord || result;
  const fields = {
    v: VERSION,
    id: game.id,
    game: game.game,
    look: !game.game.startsWith(game.rules.family) && game.rules.family,
    x: isNamed ? names[0] : game.names.x,
    o: isNamed ? names[1] : game.names.o,
    ...{ date, start, given, result, forfeit },
    record: game.isRecord && 1,
    opening: game.opening?.rule,
    choice: game.opening?.choices.map(({ ply, choice }) => `${ply}.${choice}`),
    moves: lines[0],
    var: lines.slice(1),
    note: nodes.map(({ node }, index) => node.notes.comment && `${index}.${node.notes.comment}`),
    end: game.end.children.length > 0 && `${game.end.ply}`,
    at: game.node !== game.end && `${at}`,
  };
  const pairs = Object.entries(fields).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value ? [[name, `${value}`]] : [])),
  );
  // A reader takes a stop at the very end for that of a sentence.
  const text = `${new URLSearchParams(pairs)}`.replace(/\.$/, '%2E').replace(/\*$/, '%2A');
  return `${location.origin}${location.pathname}#${text}`;
}

/** @param {string | null} text */
const words = (text) => text?.match(/pass|\D+\d*|\d+/g) ?? [];

/**
 * The game of the first link in `text`, checked by the engine. Null if there is no link of ours.
 * @type {(text: string, level: number) => Promise<Game | null>}
 */
export async function readLink(text, level) {
  // A sentence or a bracket may close right after a link.
  const fragment = /#(v=\d[^\s"')\]>]*)/.exec(text)?.[1].replace(/[.,;:!?*]+$/, '');
  if (!fragment) return null;
  const fields = new URLSearchParams(fragment.replaceAll('&amp;', '&'));
  const { v, id, game: spec, start, x, o, date, result, forfeit, ...more } = Object.fromEntries(fields);
  if (!(Number(v) >= 1 && Number(v) <= VERSION))
    throw new Error(`its format is version ${v}, and this page reads up to ${VERSION}. Update inarow`);

  const root = newRoot();
  const nodes = pathTo(growLine(root, words(more.moves)));
  const end = nodes[Number(more.end)] ?? nodes[nodes.length - 1];
  /** @type {(name: string, take: (node: MoveNode, text: string) => void) => void} For fields such as `4.text`. */
  const eachNumbered = (name, take) => {
    for (const field of fields.getAll(name)) {
      const [, number, text] = /^(\d+)\.(.+)$/s.exec(field) ?? [];
      if (!nodes[Number(number)]) throw new Error('a part is damaged. Ask for the whole link again');
      take(nodes[Number(number)], text);
    }
  };
  eachNumbered('var', (node, cells) => words(cells).forEach((cell) => nodes.push((node = grow(node, cell)))));
  eachNumbered('note', (node, comment) => (node.notes.comment = comment));
  /** @type {Opening['choices']} */
  const choices = [];
  eachNumbered('choice', ({ ply }, choice) => choices.push({ ply, choice }));

  const moves = rows(root)
    .slice(1)
    .map(({ node, parent }) => ({ ...node.notes, cell: node.cell, parent: parent > 0 ? parent - 1 : null }));
  const opening = Number(more.given ?? 0);
  const tree = { game: spec, start, moves, names: [x, o], date, comment: root.notes.comment, opening };
  const game = await checkedGame(tree, level, more.look);
  const checked = (/** @type {MoveNode} */ node) =>
    flatten(game.root)[flatten(root).indexOf(node)] ?? game.end;
  if (result === 'x' || result === 'o' || result === 'draw')
    checked(end).notes.ending ??= { result, how: forfeit };
  return {
    ...game,
    id: id ?? digest([tree, more.look]),
    isRecord: Boolean(more.record),
    opening: more.opening ? { rule: more.opening, choices } : null,
    end: checked(end),
    node: checked(nodes[Number(more.at ?? more.ply)] ?? end),
  };
}
