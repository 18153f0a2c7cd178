// The swap2 opening. Until the colours are chosen, the first player sits at X and the second at O.

/** @import { Game, MoveNode, Seat, Side, Swap2Choice } from './types.js' */

import { other, sideAfter, sideName } from './names.js';
import { pathTo } from './tree.js';

const OFFER = 3;
const LONGER_OFFER = 5;

/**
 * Who acts after `ply` stones of an unfinished opening, and how many stones they are to leave on the board.
 * @type {(game: Game, ply: number) => {seat: Side, isChoice: boolean, goal: number} | null}
 */
export function openingTurn({ swap2 }, ply) {
  if (swap2 !== 'pending' || ply > LONGER_OFFER) return null;
  return {
    seat: ply >= OFFER && ply < LONGER_OFFER ? 'o' : 'x',
    isChoice: ply === OFFER || ply === LONGER_OFFER,
    goal: ply < OFFER ? OFFER : LONGER_OFFER,
  };
}

/** @type {(game: Game, ply: number) => Seat} Who acts after `ply` moves. */
export const actorAfter = (game, ply) => game.seats[openingTurn(game, ply)?.seat ?? sideAfter(game, ply)];

/** @type {(game: Game) => Swap2Choice | null} */
export const choiceOf = ({ swap2 }) => (swap2 && swap2 !== 'pending' ? swap2 : null);

/** @type {(choice: Swap2Choice) => boolean} Whether the first player ends up with O. */
const isSwap = ({ ply, side }) => (ply === OFFER) === (side === 'x');

/** @type {<T>(pair: Record<Side, T>) => Record<Side, T>} */
export const swapped = ({ x, o }) => ({ x: o, o: x });

/**
 * The players and the opening rule with which the game began.
 * @type {(game: Game) => Pick<Game, 'seats' | 'swap2'>}
 */
export function asBegun(game) {
  const choice = choiceOf(game);
  return {
    seats: choice && isSwap(choice) ? swapped(game.seats) : game.seats,
    swap2: game.swap2 ? 'pending' : undefined,
  };
}

/** @type {(game: Game, choice: Swap2Choice) => string} Such as "The engine took Black". */
export function choiceWords(game, { ply, side }) {
  const [own, others] = [game.seats[side], game.seats[other(side)]];
  const byRole = `The ${ply === OFFER ? 'second' : 'first'} player`;
  return `${own === others ? byRole : own === 'human' ? 'You' : 'The engine'} took ${sideName(game, side)}`;
}

/**
 * Ends the opening at `node`, where the player who chooses takes `side`.
 * @type {(game: Game, node: MoveNode, side: Side) => void}
 */
export function takeSide(game, node, side) {
  game.swap2 = { ply: node.ply, side };
  if (isSwap(game.swap2)) [game.seats, game.names] = [swapped(game.seats), swapped(game.names)];
  // Those stones were not placed to win, so a review must not judge them.
  for (const { notes } of pathTo(node).slice(1)) notes.isGiven = true;
}

/** @type {(swap2: any) => boolean} Whether a saved game's field makes sense. */
export const isSoundSwap2 = (swap2) =>
  [undefined, 'pending'].includes(swap2) ||
  ([OFFER, LONGER_OFFER].includes(swap2?.ply) && ['x', 'o'].includes(swap2.side));
