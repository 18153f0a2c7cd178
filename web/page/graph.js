// The graph of a review.

import { svg } from './dom.js';
import { isMistake, sideName } from './names.js';

const [WIDTH, HEIGHT, PADDING] = [320, 96, 8];

/** @type {(share: number, plies: number) => number} The ply at this share of the graph's width. */
export const plyAt = (share, plies) =>
  Math.round(Math.min(1, Math.max(0, (share * WIDTH - PADDING) / (WIDTH - 2 * PADDING))) * plies);

/**
 * The first player's standing, upwards. Solid lines join proven values, and dashed ones estimates.
 * @type {(game: Game, line: MoveNode[], cursor: number | null) => SVGElement}
 */
export function graph(game, line, cursor) {
  const x = (/** @type {number} */ ply) =>
    PADDING + (ply / Math.max(1, line.length - 1)) * (WIDTH - 2 * PADDING);
  const y = (/** @type {number} */ standing) => HEIGHT / 2 - standing * (HEIGHT / 2 - 2.5 * PADDING);
  const points = line.flatMap((node) => {
    const { value } = node.notes;
    return value ? { node, cx: x(node.ply), cy: y(value.standing), kind: value.score.kind } : [];
  });
  const places = points.map(({ cx, cy }) => `${cx},${cy}`);
  const outline = [`${points[0]?.cx ?? 0},${y(0)}`, ...places, `${points.at(-1)?.cx ?? 0},${y(0)}`];
  const segments = points.slice(1).map(({ kind }, index) =>
    svg('path', {
      class: [kind, points[index].kind].includes('estimate') ? 'estimated' : 'proven',
      d: `M${places[index]}L${places[index + 1]}`,
    }),
  );
  return svg(
    'svg',
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': 'The value of the game, move by move' },
    svg('polygon', { class: 'area', points: outline.join(' ') }),
    svg('path', { class: 'axis', d: `M0 ${y(0)}H${WIDTH}` }),
    ...(cursor === null ? [] : [svg('path', { class: 'cursor', d: `M${x(cursor)} 0V${HEIGHT}` })]),
    svg('text', { x: PADDING, y: 13 }, `${sideName(game, 'x')} wins`),
    svg('text', { x: PADDING, y: HEIGHT - 6 }, `${sideName(game, 'o')} wins`),
    ...segments,
    ...points
      .filter(({ node }) => isMistake(node))
      .map(({ cx, cy }) => svg('circle', { class: 'fault', cx, cy, r: 4 })),
  );
}
