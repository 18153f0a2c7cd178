// What things are called.

/** @type {Record<Family, {title: string, x: string, o: string}>} */
export const FAMILIES = {
  connect4: { title: 'Connect Four', x: 'Red', o: 'Yellow' },
  tictactoe: { title: 'Tic-tac-toe', x: 'X', o: 'O' },
  gomoku: { title: 'Gomoku', x: 'Black', o: 'White' },
  renju: { title: 'Renju', x: 'Black', o: 'White' },
};

/** @type {Record<string, string | undefined>} By the engine's name for each rule. */
export const RULE_WORDS = {
  freestyle: 'Freestyle: a longer line wins too',
  exact: 'Exact: a longer line does not win',
  caro: 'Caro: not if blocked at both ends',
  'caro-exact': 'Caro, and exact',
};

/** @type {Side[]} */
export const SIDES = ['x', 'o'];

/** @param {Rules} rules */
export const gameTitle = ({ family, k }) =>
  family === 'connect4' && k !== 4 ? `Connect ${k}` : FAMILIES[family].title;

/** @param {Rules} rules */
export function gameDetails({ family, width, height, k, rule }) {
  const details = `${width} × ${height}, ${k} in a row`;
  return rule === 'freestyle' || family === 'renju' ? details : `${details}, ${rule} rule`;
}

/** @type {(game: {rules: {family: Family}}, side: Side) => string} */
export const sideName = ({ rules }, side) => FAMILIES[rules.family][side];

/** @type {(side: Side) => Side} */
export const other = (side) => (side === 'x' ? 'o' : 'x');

/** @type {<T>(pair: Record<Side, T>, isSwapped?: boolean) => Record<Side, T>} */
export const swapped = ({ x, o }, isSwapped = true) => (isSwapped ? { x: o, o: x } : { x, o });

/** @type {(game: {first: Side}, ply: number) => Side} */
export const sideAfter = ({ first }, ply) => (ply % 2 === 0 ? first : other(first));

/** @param {number} column */
export const fileLetter = (column) => String.fromCharCode(97 + column);

/** @type {(column: number, row: number) => string} */
export const cellName = (column, row) => `${fileLetter(column)}${row + 1}`;

/** @param {string} cell */
export const coordinates = (cell) => ({ column: cell.charCodeAt(0) - 97, row: Number(cell.slice(1)) - 1 });

/** @type {(game: {rules: Rules}, cell: string) => string} What the board's labels call a move. */
export const moveLabel = ({ rules }, cell) =>
  rules.family === 'connect4' ? String(coordinates(cell).column + 1) : cell;

/** @type {(game: {rules: Rules}, cell: string) => string} */
export const spokenMove = (game, cell) =>
  `${game.rules.family === 'connect4' ? 'column ' : ''}${moveLabel(game, cell)}`;

/** @type {(game: Game, node: MoveNode) => string} Such as "Red’s column 4". */
export const playedMove = (game, { ply, cell }) =>
  `${sideName(game, sideAfter(game, ply - 1))}’s ${spokenMove(game, cell)}`;

/** @param {Score} score */
export const spokenScore = ({ kind, chance, text }) =>
  kind !== 'estimate' ? text : chance === undefined ? `estimate ${text}` : `${chance}% winning chances`;

/** @param {Score} score */
export const briefScore = ({ kind, moves, chance, text }) =>
  ({
    win: `W${moves ?? ''}`,
    loss: `L${moves ?? ''}`,
    draw: '=',
    estimate: chance === undefined ? text : `${chance}%`,
  })[kind];

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count || 'no'} ${noun}${count === 1 ? '' : 's'}`;

/** Each level's name, and whom it suits. */
export const LEVELS = [
  ['Beginner', 'For a first game. It may not notice that you are about to win.'],
  ['Novice', 'It still misses a block now and then.'],
  ['Casual', 'It blocks what it sees, but looks only a little ahead.'],
  ['Keen', 'It sees simple traps, and sets some.'],
  ['Steady', 'It punishes a careless move, and can be beaten.'],
  ['Sharp', 'It weighs every move, and not only the obvious ones.'],
  ['Strong', 'It looks several moves ahead, and seldom slips.'],
  ['Expert', 'For those who have studied the game.'],
  ['Master', 'It nearly always plays the best move that it sees.'],
  ['Full strength', 'It holds nothing back.'],
];

/** @param {number} level */
export const levelName = (level) => `Level ${level} · ${LEVELS[level - 1][0]}`;

/** By the engine's name for each mark of a review. */
export const FAULTS = {
  threw_win: { words: 'threw away the win', sign: '??' },
  threw_draw: { words: 'threw away the draw', sign: '??' },
  loses: { words: 'loses by force', sign: '?' },
  missed_win: { words: 'missed a forced win', sign: '?' },
  forbidden: { words: 'is forbidden', sign: '??' },
  mistake: { words: 'looks like a mistake', sign: '?!' },
  hastens_loss: { words: 'hastens the loss', sign: '' },
};

/** A move that only shortens a lost game is none. @param {MoveNode} node */
export const isMistake = ({ notes }) => Boolean(notes.fault && notes.fault.name !== 'hastens_loss');
