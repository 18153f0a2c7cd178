// What things are called.

/** @import { Family, Rules, Side, View } from './types.js' */

/** @type {Record<Family, {title: string, x: string, o: string}>} */
const FAMILIES = {
  connect4: { title: 'Connect Four', x: 'Red', o: 'Yellow' },
  tictactoe: { title: 'Tic-tac-toe', x: 'X', o: 'O' },
  gomoku: { title: 'Gomoku', x: 'Black', o: 'White' },
  renju: { title: 'Renju', x: 'Black', o: 'White' },
};

/** @type {Side[]} */
export const SIDES = ['x', 'o'];

/** @param {Rules} rules */
export const gameTitle = (rules) => FAMILIES[rules.family].title;

/** @param {Rules} rules */
export function gameDetails({ family, width, height, k, rule }) {
  const details = `${width} × ${height}, ${k} in a row`;
  return rule === 'freestyle' || family === 'renju' ? details : `${details}, ${rule} rule`;
}

/** @type {(view: View, side: Side) => string} */
export const sideName = (view, side) => FAMILIES[view.rules.family][side];

/** @type {(side: Side) => Side} */
export const other = (side) => (side === 'x' ? 'o' : 'x');

/** @type {(view: View, ply: number) => Side} */
export const sideAfter = (view, ply) => (ply % 2 === 0 ? view.first : other(view.first));

/** @param {number} column */
export const fileLetter = (column) => String.fromCharCode(97 + column);

/** @type {(column: number, row: number) => string} */
export const cellName = (column, row) => `${fileLetter(column)}${row + 1}`;

/** @param {string} cell */
export const coordinates = (cell) => ({ column: cell.charCodeAt(0) - 97, row: Number(cell.slice(1)) - 1 });

/** @type {(view: View, label: string) => string} */
export const spokenMove = (view, label) => (view.rules.family === 'connect4' ? `column ${label}` : label);
