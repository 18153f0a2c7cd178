// Choosing the game, the players and the level.

/** @import { Seat } from './types.js' */
/** @import { Session } from './session.js' */

import { icon } from './art.js';
import { byId, say, sentence } from './dom.js';
import { SIDES, sideName } from './names.js';

const LEVELS = [
  'Beginner',
  'Novice',
  'Casual',
  'Keen',
  'Steady',
  'Sharp',
  'Strong',
  'Expert',
  'Master',
  'Full strength',
];
/** @type {Record<string, {width: number, height: number, k: number}>} */
const USUAL_SIZES = {
  connect4: { width: 7, height: 6, k: 4 },
  tictactoe: { width: 3, height: 3, k: 3 },
  gomoku: { width: 15, height: 15, k: 5 },
  renju: { width: 15, height: 15, k: 5 },
};

/** @param {Session} session */
export function setUpPlayers(session) {
  const level = byId('level', HTMLInputElement);
  const showLevel = () => {
    const name = `${level.value} · ${LEVELS[level.valueAsNumber - 1]}`;
    say(byId('level-name'), name);
    level.setAttribute('aria-valuetext', name);
  };
  level.value = String(session.state.level);
  level.oninput = showLevel;
  level.onchange = () => session.change(() => ({ level: level.valueAsNumber }));
  showLevel();

  for (const side of SIDES) {
    const choices = [...byId(`seat-${side}`).querySelectorAll('input')];
    for (const choice of choices) {
      const seat = /** @type {Seat} */ (choice.value);
      choice.onchange = () => session.change(() => ({ seats: { ...session.state.seats, [side]: seat } }));
    }
    session.watch(() => {
      const { view, state } = session;
      byId(`name-${side}`).replaceChildren(icon(view.rules.family, side), sideName(view, side));
      for (const choice of choices) choice.checked = choice.value === state.seats[side];
    });
  }
}

/**
 * @param {Session} session
 * @param {() => void} onStart
 */
export function setUpNewGame(session, onStart) {
  const dialog = byId('new-dialog', HTMLDialogElement);
  const families = [...byId('families').querySelectorAll('input')];
  const [width, height, k] = ['width', 'height', 'k'].map((id) => byId(id, HTMLInputElement));
  const rule = byId('rule', HTMLSelectElement);

  /** @param {{family: string, width: number, height: number, k: number, rule: string}} rules */
  function fill(rules) {
    for (const family of families) family.checked = family.value === rules.family;
    [width.valueAsNumber, height.valueAsNumber, k.valueAsNumber] = [rules.width, rules.height, rules.k];
    k.disabled = rules.family === 'renju';
    rule.disabled = rules.family === 'renju' || rules.family === 'connect4';
    byId('rule-field').hidden = rule.disabled;
    rule.value = rule.disabled ? 'freestyle' : rules.rule;
    say(byId('new-error'), '');
  }

  for (const input of families) {
    input.onchange = () => fill({ family: input.value, ...USUAL_SIZES[input.value], rule: 'freestyle' });
  }
  byId('new').onclick = () => {
    fill(session.view.rules);
    dialog.showModal();
    families.find((family) => family.checked)?.focus();
  };
  byId('new-form').onsubmit = async (event) => {
    event.preventDefault();
    const name = families.find((family) => family.checked)?.value;
    const size = `${width.valueAsNumber}x${height.valueAsNumber} k ${k.valueAsNumber}`;
    try {
      await session.newGame(`${name} ${size}${rule.disabled ? '' : ` rule ${rule.value}`}`);
      dialog.close();
      onStart();
    } catch (error) {
      say(byId('new-error'), sentence(error));
    }
  };
}
