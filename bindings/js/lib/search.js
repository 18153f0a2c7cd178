// One search as lines of the protocol, and its result from the lines that answer them.

/** @import { Limits, Position, SearchResult } from '../index.js' */

const GO_NUMBERS = ['depth', 'nodes', 'movetime', 'mate'];
const GO_FLAGS = ['solve', 'vcf', 'vct'];
const FULL_STRENGTH = 10;

/**
 * @param {Position} position
 * @param {Limits} limits
 */
export function searchCommands(position, { level = FULL_STRENGTH, seed, ...limits }) {
  const isList = typeof position === 'string' || Array.isArray(position);
  const { game, fen, moves = [], ...unknown } = isList ? { moves: position } : position;
  if (Object.keys(unknown).length > 0)
    throw new TypeError(`a position has game, fen and moves, not ${Object.keys(unknown)}`);
  const go = Object.entries(limits).map(([name, value]) => {
    if (GO_FLAGS.includes(name)) return value ? name : '';
    if (GO_NUMBERS.includes(name)) return value === undefined ? '' : `${name} ${value}`;
    throw new TypeError(`unknown limit '${name}'; expected ${[...GO_NUMBERS, ...GO_FLAGS]}, level or seed`);
  });
  // With one seed, a lower level would play the same game every time.
  seed ??= level < FULL_STRENGTH ? 1 + Math.floor(Math.random() * 2 ** 30) : 0;
  const lines = [
    ...(game ? [`newgame ${game}`] : []),
    `setoption name Level value ${level}`,
    `setoption name Seed value ${seed}`,
    `position ${fen ? `fen ${fen}` : 'startpos'} moves ${[moves].flat().join(' ')}`,
    `go ${go.join(' ')}`,
  ];
  return lines.map((line) => line.replace(/\s+/g, ' '));
}

/**
 * @param {string[]} lines
 * @returns {SearchResult}
 */
export function searchResult(lines) {
  const complaint = lines.find((line) => /^info string (error|warning):/.test(line));
  if (complaint) throw new Error(complaint.replace(/^.*?: /, ''));
  const report = / depth (\d+) .*multipv 1 score (cp|mate) (-?\d+)( exact)? .* pv (.*)/;
  const [, depth, unit, number, exact, moves] =
    lines.map((line) => report.exec(line)).findLast(Boolean) ?? [];
  if (!moves) throw new Error('the game is over, so there is no move to find');
  const pv = moves.split(' ').map((word) => (/^\d+$/.test(word) ? Number(word) : word));
  return { move: pv[0], score: { [unit]: Number(number), exact: Boolean(exact) }, pv, depth: Number(depth) };
}
