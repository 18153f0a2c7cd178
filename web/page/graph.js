// The graph of a review.

import { svg } from './dom.js';
import { isMistake } from './names.js';

const [WIDTH, HEIGHT, PADDING] = [320, 64, 5];

/** @type {(share: number, plies: number) => number} The ply at this share of the graph's width. */
export const plyAt = (share, plies) => Math.round(Math.min(1, Math.max(0, share)) * plies);

/**
 * The bar of each position, side by side: the first player's colour rises with that player's standing.
 * @type {(line: MoveNode[], cursor: number | null) => SVGElement}
 */
export function graph(line, cursor) {
  const x = (/** @type {number} */ ply) => (ply / Math.max(1, line.length - 1)) * WIDTH;
  const y = (/** @type {MoveNode} */ { notes }) =>
    HEIGHT / 2 - (notes.value?.standing ?? 0) * (HEIGHT / 2 - PADDING);
  const outline = [`0,${HEIGHT}`, ...line.map((node) => `${x(node.ply)},${y(node)}`), `${WIDTH},${HEIGHT}`];
  return svg(
    'svg',
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': 'The value of the game, move by move' },
    svg('polygon', { class: 'area', points: outline.join(' ') }),
    svg('path', { d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
    cursor !== null && svg('path', { class: 'cursor', d: `M${x(cursor)} 0V${HEIGHT}` }),
    ...line
      .filter(isMistake)
      .map((node) => svg('circle', { class: 'fault', cx: x(node.ply), cy: y(node), r: 3.5 })),
  );
}
