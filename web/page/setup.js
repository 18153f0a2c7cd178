// Choosing the game, the players and the level.

import { icon, range } from './art.js';
import { byId, html, onClick, say, show, showError } from './dom.js';
import { afresh, checkedGame } from './game.js';
import { SIDES, levelName, other, sideName } from './names.js';
import { rulesPicker } from './picker.js';

/** @param {Session} session */
export function setUpPlayers(session) {
  const level = byId('level', HTMLInputElement);
  level.oninput = () => session.set({ level: level.valueAsNumber });

  // A name that is being typed follows its player to the other colour.
  let isSwapped = Boolean(session.game.opening?.isSwapped);
  session.watch(() => {
    level.valueAsNumber = session.game.level;
    say('level-name', (level.ariaValueText = levelName(session.game.level)));
    const typed = SIDES.find((side) => document.activeElement === byId(`name-${side}`));
    const wasSwapped = isSwapped;
    isSwapped = Boolean(session.game.opening?.isSwapped);
    if (typed && isSwapped !== wasSwapped) byId(`name-${other(typed)}`).focus();
  });

  for (const side of SIDES) {
    const choices = [...byId(`seat-${side}`).querySelectorAll('input')];
    const name = byId(`name-${side}`, HTMLInputElement);
    for (const choice of choices) {
      choice.onchange = () => {
        const seats = { ...session.game.seats, [side]: choice.value };
        // Two engines wait to be started, as the person may only be halfway through changing sides.
        session.set({ seats, isPaused: seats.x === 'engine' && seats.o === 'engine' });
      };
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
  const level = byId('new-level', HTMLSelectElement);
  level.append(...range(10).map((index) => html('option', { value: index + 1 }, levelName(index + 1))));
  let isForEditor = false;

  const showFields = () =>
    show({
      'new-opening-field': !isForEditor && picker.read().family !== 'connect4',
      'new-players-field': !isForEditor,
      'new-level-field': !isForEditor && players.value.includes('engine'),
    });

  /** @param {boolean} forEditor */
  function open(forEditor) {
    const { root, start } = session.game;
    const like = afresh(session.game);
    // An opened game seats two people, which says nothing of whom the person likes to play.
    const isOpened = (start || root.children.length > 0) && !root.children[0]?.notes.by;
    if (session.engineCount > 0 || !isOpened) players.value = `${like.seats.x} ${like.seats.o}`;
    [isForEditor, opening.value, level.value] = [forEditor, like.opening?.rule ?? 'free', `${like.level}`];
    picker.fill(board.view.rules);
    showFields();
    say('new-title', forEditor ? 'Rules' : 'New game');
    say('new-start', forEditor ? 'Use these' : 'Start');
    say('new-error', '');
    dialog.showModal();
    picker.focus();
  }

  /** @type {(spec: string, family: Family) => Promise<unknown>} */
  async function start(spec, family) {
    const game = afresh(await checkedGame({ game: spec }, Number(level.value), family));
    [game.seats.x, game.seats.o] = /** @type {Seat[]} */ (players.value.split(' '));
    if (family !== 'connect4' && opening.value !== 'free')
      game.opening = { rule: opening.value, choices: [] };
    return session.switchTo(game);
  }

  onClick({ new: () => open(false), 'editor-rules': () => open(true) });
  byId('new-form').onchange = showFields;
  byId('new-form').onsubmit = async (event) => {
    event.preventDefault();
    const { game, family } = picker.read();
    try {
      await (isForEditor ? editor.setRules : start)(game, family);
      dialog.close();
      board.welcome();
    } catch (error) {
      showError('new-error', error);
    }
  };
}
