// Choosing the game, the players and the level.

/** @import { Seat } from './types.js' */
/** @import { Board } from './board.js' */
/** @import { Editor } from './editor.js' */
/** @import { Session } from './session.js' */

import { icon } from './art.js';
import { byId, say, sentence } from './dom.js';
import { SIDES, sideName } from './names.js';
import { rulesPicker } from './picker.js';
import { asBegun } from './swap2.js';
import { newRoot } from './tree.js';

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

/** @param {Session} session */
export function setUpPlayers(session) {
  const level = byId('level', HTMLInputElement);
  const showLevel = () => {
    const name = `${level.value} · ${LEVELS[level.valueAsNumber - 1]}`;
    say(byId('level-name'), name);
    level.setAttribute('aria-valuetext', name);
  };
  let shownLevel = 0;
  level.oninput = showLevel;
  level.onchange = () => session.set(() => ({ level: level.valueAsNumber }));
  session.watch(() => {
    if (shownLevel !== session.game.level) level.valueAsNumber = shownLevel = session.game.level;
    showLevel();
  });

  for (const side of SIDES) {
    const choices = [...byId(`seat-${side}`).querySelectorAll('input')];
    const name = byId(`name-${side}`, HTMLInputElement);
    for (const choice of choices) {
      choice.onchange = () =>
        session.set(() => {
          const seats = { ...session.game.seats, [side]: choice.value };
          // Two engines wait to be started, as the person may only be halfway through changing sides.
          return { seats, isPaused: seats.x === 'engine' && seats.o === 'engine' };
        });
    }
    name.oninput = () => {
      session.game.names = { ...session.game.names, [side]: name.value.trim() || null };
      session.game.title = null;
      session.annotated();
    };
    session.watch(() => {
      const { game } = session;
      byId(`stone-${side}`).replaceChildren(icon(game.rules.family, side));
      byId(`seat-${side}`).setAttribute('aria-label', sideName(game, side));
      name.placeholder = sideName(game, side);
      name.setAttribute('aria-label', `${sideName(game, side)}’s name`);
      if (name.value.trim() !== (game.names[side] ?? '')) name.value = game.names[side] ?? '';
      for (const choice of choices) choice.checked = choice.value === game.seats[side];
    });
  }
}

/** @type {(session: Session, board: Board, editor: Editor) => void} */
export function setUpNewGame(session, board, editor) {
  const dialog = byId('new-dialog', HTMLDialogElement);
  const players = byId('new-players', HTMLSelectElement);
  const picker = rulesPicker(byId('new-rules'));
  const opening = byId('new-opening', HTMLSelectElement);
  let isForEditor = false;

  const hasOpening = () => !isForEditor && picker.read().family !== 'connect4';
  const showOpening = () => (byId('new-opening-field').hidden = !hasOpening());
  byId('new-rules').onchange = showOpening;

  /** @param {boolean} forEditor */
  function show(forEditor) {
    const { root, start } = session.game;
    const { seats, swap2 } = asBegun(session.game);
    isForEditor = forEditor;
    picker.fill(board.view.rules);
    opening.value = swap2 ? 'swap2' : 'free';
    showOpening();
    // An opened game seats two people, which says nothing of whom the person likes to play.
    const isOpened = (start || root.children.length > 0) && !root.children[0]?.notes.by;
    if (session.engineCount > 0 || !isOpened) players.value = `${seats.x} ${seats.o}`;
    say(byId('new-title'), forEditor ? 'Rules' : 'New game');
    say(byId('new-start'), forEditor ? 'Use these' : 'Start');
    byId('new-players-field').hidden = forEditor;
    say(byId('new-error'), '');
    dialog.showModal();
    picker.focus();
  }

  byId('new').onclick = () => show(false);
  byId('editor-rules').onclick = () => show(true);
  byId('new-form').onsubmit = async (event) => {
    event.preventDefault();
    const { game, family } = picker.read();
    const [x, o] = /** @type {Seat[]} */ (players.value.split(' '));
    const swap2 = hasOpening() && opening.value === 'swap2' ? 'pending' : undefined;
    try {
      await (isForEditor
        ? editor.setRules(game, family)
        : session.start({ game, family, root: newRoot(), seats: { x, o }, swap2 }));
      dialog.close();
      board.welcome();
    } catch (error) {
      say(byId('new-error'), sentence(error));
    }
  };
}
