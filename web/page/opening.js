// The words for an opening rule and its turns. The engine says whose turn it is, and what may be done.

import { counted, sideName } from './names.js';

/** @type {Record<string, [title: string, gist: string] | undefined>} */
export const RULES = {
  swap: ['Swap', 'three stones, then the other picks a colour'],
  swap2: ['Swap2', 'as Swap, or the other adds two stones'],
  pro: ['Pro', 'Black’s second stone is far from the centre'],
  'long-pro': ['Long pro', 'as Pro, and further still'],
  rif: ['RIF', 'a swap, and two fifth moves on offer'],
  yamaguchi: ['Yamaguchi', 'the opener declares how many offers'],
  'soosyrv-8': ['Soosõrv-8', 'two swaps, and up to 8 offers'],
  'taraguchi-10': ['Taraguchi-10', 'a swap after each stone, or 10 offers'],
};

/** @param {string} rule */
const ruleTitle = (rule) => RULES[rule]?.[0] ?? rule;

/** The rule, and the name of the first three stones. @type {(game: Game, view: View) => string} */
export function openingTitle({ opening, rules, start }, { openingName }) {
  const title = [opening && ruleTitle(opening.rule), openingName].filter(Boolean).join(' · ');
  return title || (rules.family === 'renju' && !start ? 'Free opening' : '');
}

/** @type {(game: Game, turn: OpeningTurn, choice: string) => string} */
export function choiceWords(game, turn, choice) {
  if (choice === 'x' || choice === 'o')
    return `${choice === turn.side ? 'Keep' : 'Take'} ${sideName(game, choice)}`;
  return { add: 'Add two stones', offer: 'Make offers' }[choice] ?? choice;
}

/** @type {(view: View, turn: OpeningTurn) => string} */
export const openingTask = (view, { task, goal }) =>
  ({
    colour: 'Choose a colour',
    place: `Place a stone for ${sideName(view, view.toMove)}`,
    declare: 'How many fifth moves?',
    offer: `Offer ${counted(goal, 'fifth move')}`,
    keep: 'Keep one of the offers',
  })[task];

/** Whose turn of the opening it is, or who has just chosen a colour. @param {Session} session */
export function openingWords({ game, view, node, opening, engineCount }) {
  if (!game.opening) return '';
  const { choices, isSwapped } = game.opening;
  const who = (/** @type {Side} */ side) => {
    if (engineCount === 1) return game.seats[side] === 'engine' ? 'The engine' : 'You';
    return `The ${(side === 'x') === !isSwapped ? 'first' : 'second'} player`;
  };
  const taken = choices.findLast(({ choice }) => choice === 'x' || choice === 'o');
  const colour = /** @type {Side} */ (taken?.choice);
  // The engine's stone follows a choice at once, but a person who places one has seen the choice.
  const isNews = taken && node === game.end && node.ply <= taken.ply + (node.notes.by === 'human' ? 0 : 1);
  if (!opening) return isNews ? `${who(colour)} took ${sideName(game, colour)}` : '';

  const actor = who(opening.side);
  const does = (/** @type {string} */ verb) => `${actor} ${verb}${actor === 'You' ? '' : 's'}`;
  const declared = choices.find(({ choice }) => Number(choice))?.choice;
  const next = declared
    ? `Black must offer ${counted(Number(declared), 'fifth move')}`
    : `${sideName(game, view.toMove)} moves next`;
  const words = {
    colour: `${does('choose')}, and ${next}`,
    place: `${does('place')} stone ${node.ply + 1}${opening.cells.length < view.legal.length ? ', in the unshaded area' : ''}`,
    declare: `${does('declare')} the number`,
    offer: `${does('mark')} them: ${view.opening?.offers.length} so far. Another click takes one back`,
    keep: `${does('pick')} Black’s fifth stone`,
  }[opening.task];
  return isNews && colour !== opening.side && opening.task !== 'colour'
    ? `${who(colour)} took ${sideName(game, colour)}. ${words}`
    : words;
}
