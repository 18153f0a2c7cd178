// The pictures of the boards and stones. A cell is 100 units wide, and (0, 0) is the top left of the cells.

import { html, svg } from './dom.js';
import { briefScore, coordinates, fileLetter } from './names.js';

export const CELL = 100;

/** @type {(count: number) => number[]} */
export const range = (count) => Array.from({ length: count }, (_, index) => index);

/**
 * The room around the cells. Labels keep their size on the screen, so on a large board they take more units.
 * @param {Rules} rules
 */
export function margins({ family, width, height }) {
  const label = Math.max(width, height, 3) * 3.1;
  if (family === 'connect4') return { label, left: 14, right: 14, top: CELL, bottom: 14 + label * 2 };
  const side = label * (family === 'tictactoe' ? 2 : 1.6);
  return { label, left: side, right: family === 'tictactoe' ? side : side / 2, top: side / 2, bottom: side };
}

/** @type {(rules: Rules, cell: string) => {x: number, y: number}} */
export function centre({ height }, cell) {
  const { column, row } = coordinates(cell);
  return { x: (column + 0.5) * CELL, y: (height - row - 0.5) * CELL };
}

/** @param {number} reach */
const cross = (reach) => `M${-reach} ${-reach}L${reach} ${reach}M${reach} ${-reach}L${-reach} ${reach}`;

/**
 * A stone around (0, 0). Discs carry a cross or a ring, so that they differ by more than colour.
 * @param {Family} family
 * @param {Side} side
 */
export function stone(family, side) {
  /** @type {(reach: number, name: string) => SVGElement} */
  const sign = (reach, name) =>
    side === 'x'
      ? svg('path', { class: name, d: cross(reach), pathLength: 1 })
      : svg('circle', { class: name, r: reach * 1.14, pathLength: 1 });
  if (family === 'tictactoe') return svg('g', { class: `piece ${side}` }, sign(24, 'ink'));
  const parts =
    family === 'connect4'
      ? [svg('circle', { class: 'disc', r: 44 }), svg('circle', { class: 'face', r: 32 }), sign(11, 'emboss')]
      : [svg('circle', { class: 'shade', r: 46, cx: 3, cy: 5 }), svg('circle', { class: 'pebble', r: 46 })];
  return svg('g', { class: `piece ${side}` }, ...parts);
}

/** @type {(family: Family, side: Side) => SVGElement} */
export function icon(family, side) {
  const viewBox = family === 'tictactoe' ? '-36 -36 72 72' : '-52 -52 104 104';
  return svg('svg', { class: 'icon', viewBox, 'aria-hidden': 'true' }, stone(family, side));
}

/** What lies behind the stones and what lies in front. @param {Rules} rules */
export const scenery = (rules) =>
  rules.family === 'connect4'
    ? frame(rules)
    : { back: [...(rules.family === 'tictactoe' ? paper : wood)(rules), labels(rules)], front: [] };

/** @param {Rules} rules */
function frame(rules) {
  const [EDGE, HOLE] = [14, 40];
  const [width, height] = [rules.width * CELL, rules.height * CELL];
  const hole = `m${50 - HOLE} 50a1 1 0 0 0 ${2 * HOLE} 0a1 1 0 0 0 ${-2 * HOLE} 0z`;
  const column = (/** @type {number} */ x) =>
    range(rules.height).map((y) => `M${x * CELL} ${y * CELL}${hole}`);
  const holes = range(rules.width).flatMap(column).join('');
  const { bottom } = margins(rules);
  const outline = `M${-EDGE} ${EDGE}q0 -28 28 -28H${width - EDGE}q28 0 28 28V${height + EDGE}H${-EDGE}z`;
  return {
    back: [svg('rect', { class: 'hollow', width, height })],
    front: [
      svg('rect', { class: 'foot', x: -EDGE, y: height, width: width + 2 * EDGE, height: bottom, rx: 10 }),
      svg('path', { class: 'frame', d: outline + holes }),
      svg('path', { class: 'rims', d: holes }),
      labels(rules),
    ],
  };
}

/** @param {Rules} rules */
function paper({ width, height }) {
  const columns = range(width - 1).map((index) => `M${(index + 1) * CELL} 4V${height * CELL - 4}`);
  const rows = range(height - 1).map((index) => `M4 ${(index + 1) * CELL}H${width * CELL - 4}`);
  return [svg('path', { class: 'ruling', d: [...columns, ...rows].join('') })];
}

/** @param {Rules} rules */
function wood({ width, height }) {
  const [right, bottom] = [width * CELL - 50, height * CELL - 50];
  const columns = range(width).map((index) => `M${index * CELL + 50} 50V${bottom}`);
  const rows = range(height).map((index) => `M50 ${index * CELL + 50}H${right}`);
  const inset = Math.min(width, height) < 13 ? 2 : 3;
  const corners = [inset, width - 1 - inset].flatMap((x) => [inset, height - 1 - inset].map((y) => [x, y]));
  const middle = width % 2 === 1 && height % 2 === 1 ? [[(width - 1) / 2, (height - 1) / 2]] : [];
  const stars = Math.min(width, height) < 9 ? middle : [...corners, ...middle];
  return [
    svg('path', { class: 'lines', d: [...columns, ...rows].join('') }),
    svg('rect', { class: 'lines border', x: 50, y: 50, width: right - 50, height: bottom - 50 }),
    ...stars.map(([x, y]) => svg('circle', { class: 'star', cx: x * CELL + 50, cy: y * CELL + 50, r: 9 })),
  ];
}

/** @param {Rules} rules */
function labels(rules) {
  const { label, left, bottom } = margins(rules);
  const hasGravity = rules.family === 'connect4';
  const [x, y] = [-left * 0.36, rules.height * CELL + (hasGravity ? 7 + bottom / 2 : bottom * 0.34)];
  const columns = range(rules.width).map((column) =>
    svg('text', { x: column * CELL + 50, y }, hasGravity ? String(column + 1) : fileLetter(column)),
  );
  const rows = range(hasGravity ? 0 : rules.height).map((row) =>
    svg('text', { x, y: (rules.height - row) * CELL - 50 }, String(row + 1)),
  );
  return svg('g', { class: 'labels', 'font-size': Math.min(label, 56) }, ...columns, ...rows);
}

/**
 * A veil over the part of the board where the next stone may not go, which is around a square or within one.
 * @type {(rules: Rules, allowed: string[], barred: string[]) => SVGElement}
 */
export function veil(rules, allowed, barred) {
  /** @param {string[]} cells */
  function box(cells) {
    const [xs, ys] = [cells.map((cell) => centre(rules, cell).x), cells.map((cell) => centre(rules, cell).y)];
    return `M${Math.min(...xs) - 50} ${Math.min(...ys) - 50}H${Math.max(...xs) + 50}V${Math.max(...ys) + 50}H${Math.min(...xs) - 50}z`;
  }
  const isWithin = box(allowed) === box([...allowed, ...barred]);
  const zone = box(isWithin ? barred : allowed);
  const d = isWithin ? zone : `M-999 -999H9999V9999H-999z${zone}`;
  return svg('g', {}, svg('path', { class: 'veil', d }), svg('path', { class: 'zone', d: zone }));
}

/** A fifth move on offer, around (0, 0). @type {(family: Family, index: number) => SVGElement} */
export const offerMark = (family, index) =>
  svg(
    'g',
    { class: 'offer' },
    stone(family, 'x'),
    svg('text', { class: 'number x' }, fileLetter(index).toUpperCase()),
  );

/** A file's text for a point, around (0, 0). @param {string} text */
export const labelMark = (text) =>
  svg('text', { class: 'label', 'font-size': Math.max(30, Math.min(60, 150 / text.length)) }, text);

export const forbiddenMark = () => svg('path', { class: 'forbidden', d: cross(18) });

/**
 * A stone's number, around (0, 0).
 * @type {(number: number, side: Side, isLast: boolean) => SVGElement}
 */
export function numberMark(number, side, isLast) {
  const kind = `number ${side}${isLast ? ' newest' : ''}${number > 99 ? ' long' : ''}`;
  return svg('text', { class: kind }, `${number}`);
}

/**
 * A threat, around (0, 0), in its owner's colour.
 * @type {(shape: string, side: Side, text?: string) => SVGElement}
 */
export function threatMark(shape, side, text = '') {
  const d = { square: 'M-24 -24h48v48h-48z', diamond: 'M0 -36L36 0L0 36L-36 0z' }[shape];
  const outline = d ? svg('path', { d }) : svg('circle', { r: { ring: 31, dot: 15 }[shape] ?? 10 });
  return svg('g', { class: `threat ${shape} ${side}` }, outline, svg('text', {}, text));
}

/** A move that the game has from here, around (0, 0). @param {boolean} isMain */
export const branchMark = (isMain) => svg('circle', { class: isMain ? 'branch main' : 'branch', r: 22 });

/**
 * Holds the score in words and in brief; the style sheet shows whichever fits.
 * @type {(score: Score, isBest: boolean) => HTMLElement}
 */
export function badge(score, isBest) {
  const [brief, unit] = briefScore(score).split(/(?=%)/);
  return html(
    'span',
    { class: `badge score ${score.kind}${isBest ? ' best' : ''}`, 'aria-hidden': 'true' },
    html('span', { class: 'words' }, unit ? brief + unit : score.text.replace(/ (?=\d)/, '\u00a0')),
    html('span', { class: 'brief' }, brief, html('span', { class: 'unit' }, unit)),
  );
}
