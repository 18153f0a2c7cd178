// The status line, the buttons under the board, and the keys.

/** @import { Board } from './board.js' */
/** @import { Session } from './session.js' */

import { icon } from './art.js';
import { byId, say, sentence, toast } from './dom.js';
import { gameDetails, gameTitle, other, sideName, spokenMove } from './names.js';

/** @type {Record<string, string | undefined>} The button that each key presses. */
const SHORTCUTS = {
  u: 'undo',
  r: 'redo',
  h: 'hint',
  a: 'analyse',
  v: 'review',
  n: 'new',
  o: 'open',
  s: 'share',
  ',': 'back',
  '.': 'forward',
  '?': 'keys',
};

/** @param {Session} session */
function headline({ view, state, thought }) {
  const { result, toMove } = view;
  const isAgainstEngine = state.seats.x !== state.seats.o;
  if (result === 'draw') return 'Draw';
  if (result) {
    const note = isAgainstEngine && state.seats[result] === 'human' ? '. Well played!' : '';
    return `${sideName(view, result)} wins${view.line.length > 0 ? note : ' by a forbidden move'}`;
  }
  if (thought === 'move') return `${sideName(view, toMove)} is thinking…`;
  return isAgainstEngine && state.seats[toMove] === 'human'
    ? 'Your move'
    : `${sideName(view, toMove)} to move`;
}

/** @param {Session} session */
function byline({ view, thought, hint, isAtEnd }) {
  if (thought === 'hint') return 'Looking for a hint…';
  if (hint) return `Hint: play ${spokenMove(view, hint.label)}`;
  const last = view.steps[view.ply - 1];
  const played = last ? `${sideName(view, other(view.toMove))} played ${spokenMove(view, last.label)}` : '';
  if (!isAtEnd) return `Move ${view.ply} of ${view.steps.length}${played && `: ${played}`}`;
  return played || `Get ${view.rules.k} in a row`;
}

/**
 * @param {Session} session
 * @param {Board} board
 */
export function setUpControls(session, board) {
  byId('undo').onclick = () => session.goTo(() => session.undoPly);
  byId('redo').onclick = () => session.goTo(() => session.redoPly);
  byId('hint').onclick = () => session.askForHint();
  byId('keys').onclick = () => byId('keys-dialog', HTMLDialogElement).showModal();
  byId('play-on').onclick = () => {
    session.playOn();
    board.focus();
  };
  byId('again').onclick = () =>
    session.newGame(session.state.record.game).then(
      () => board.focus(),
      (error) => toast(sentence(error)),
    );
  for (const button of document.querySelectorAll('[data-close]')) {
    button.addEventListener('click', () => button.closest('dialog')?.close());
  }

  session.watch(() => {
    const { view, state, thought } = session;
    const side = view.result ?? view.toMove;
    document.title = `${gameTitle(view.rules)} · inarow`;
    say(byId('game-title'), gameTitle(view.rules));
    say(byId('game-details'), state.title ?? gameDetails(view.rules));
    say(byId('headline'), headline(session));
    say(byId('byline'), byline(session));
    byId('turn').replaceChildren(...(side === 'draw' ? [] : [icon(view.rules.family, side)]));
    byId('turn').classList.toggle('thinking', thought !== 'idle');
    // Not `disabled`, which would throw the keyboard's focus off the button.
    byId('undo').setAttribute('aria-disabled', String(session.undoPly === null));
    byId('redo').setAttribute('aria-disabled', String(session.redoPly === null));
    byId('hint').setAttribute('aria-disabled', String(Boolean(view.result) || thought !== 'idle'));
    byId('play-on').hidden = !session.isEnginesTurn || thought === 'move';
    byId('again').hidden = !view.result;
  });

  document.onkeydown = (event) => {
    if (event.altKey || document.querySelector('dialog[open]') || event.target instanceof HTMLSelectElement)
      return;
    const key = event.key.toLowerCase();
    const withControl = { z: event.shiftKey ? 'redo' : 'undo', y: 'redo' }[key];
    const id = event.ctrlKey || event.metaKey ? withControl : SHORTCUTS[key];
    const { family, width } = session.view.rules;
    if (id) {
      event.preventDefault();
      byId(id).click();
    } else if (
      family === 'connect4' &&
      /^[1-9]$/.test(key) &&
      Number(key) <= width &&
      !event.ctrlKey &&
      !event.metaKey
    ) {
      board.play({ column: Number(key) - 1, row: 0 });
    }
  };
}
