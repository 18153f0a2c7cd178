// The titles, the status line, and the buttons that suit the moment.

/** @import { Board } from './board.js' */
/** @import { Preview } from './preview.js' */
/** @import { Session } from './session.js' */

import { icon } from './art.js';
import { byId, say } from './dom.js';
import { SIDES, gameDetails, gameTitle, other, sideName, spokenMove } from './names.js';
import { isOnMainLine } from './tree.js';

/** @param {Session} session */
function headline({ view, game, node, thought, engineCount, activity }) {
  const { result, toMove } = view;
  const { ending } = node.notes;
  if (result === 'draw') return 'Draw';
  if (result && view.line.length === 0) return `${sideName(view, result)} wins by a forbidden move`;
  if (result) {
    const hasBeatenEngine = node.notes.by === 'human' && typeof node.parent?.notes.by === 'number';
    return `${sideName(view, result)} wins${hasBeatenEngine ? '. Well played!' : ''}`;
  }
  if (thought === 'move') return `${sideName(view, toMove)} is thinking…`;
  if (ending?.result === 'draw') return 'Recorded as a draw';
  if (ending)
    return `${sideName(view, ending.result)} won${ending.how ? ` after ${ending.how}` : ', as recorded'}`;
  if (engineCount === 2 && game.isPaused && activity === 'game')
    return `Paused, ${sideName(view, toMove)} to move`;
  const isYours = engineCount === 1 && game.seats[toMove] === 'human' && activity === 'game';
  return isYours ? 'Your move' : `${sideName(view, toMove)} to move`;
}

/** @param {Session} session */
function byline({ view, node, line, thought, hint }) {
  if (thought === 'hint') return 'Looking for a hint…';
  if (hint) return `Hint: play ${spokenMove(view, hint.cell)}`;
  const played = node.parent
    ? `${sideName(view, other(view.toMove))} played ${spokenMove(view, node.cell)}`
    : '';
  if (!isOnMainLine(node)) return `Variation, move ${node.ply}: ${played}`;
  if (node.children.length > 0) return `Move ${node.ply} of ${line.length - 1}${played && `: ${played}`}`;
  return played || (view.result ? 'The position was set up so' : `Get ${view.rules.k} in a row`);
}

/** @type {(session: Session, board: Board, preview: Preview) => void} */
export function setUpStatus(session, board, preview) {
  session.watch(() => {
    const { game, thought, activity, engineCount, isEnginesTurn } = session;
    const { view, pending } = board;
    const side = view.result ?? view.toMove;
    const names = SIDES.map((each) => game.names[each] ?? sideName(game, each)).join(' against ');
    const players =
      activity === 'editor' ? null : (game.title ?? (game.names.x || game.names.o ? names : null));
    document.title = `${gameTitle(view.rules)} · inarow`;
    say(byId('game-title'), gameTitle(view.rules));
    say(byId('game-details'), gameDetails(view.rules));
    say(byId('game-players'), players ?? '');
    say(byId('headline'), activity === 'editor' ? 'Set up a position' : headline(session));
    const aimed = pending && `Tap ${pending} again to play it`;
    const editing = activity === 'editor' && `${sideName(view, view.toMove)} to move`;
    say(byId('byline'), aimed || editing || preview.caption || byline(session));
    byId('turn').replaceChildren(...(side === 'draw' ? [] : [icon(view.rules.family, side)]));
    byId('turn').classList.toggle('thinking', thought !== 'idle');

    const isGame = activity === 'game' && !preview.caption && !pending;
    const isEngineIdle = isEnginesTurn && thought !== 'move';
    const hasBegun = game.root.children.length > 0 || Boolean(game.start);
    const shown = {
      confirm: pending,
      pause: isGame && engineCount === 2 && thought === 'move',
      resume: isGame && isEngineIdle && engineCount === 2,
      'play-on': isGame && !view.result && (engineCount === 0 ? hasBegun : isEngineIdle && engineCount === 1),
      'take-over': isGame && !view.result && engineCount === 0 && hasBegun,
      again: isGame && view.result,
      rematch: isGame && view.result && engineCount === 1,
      'keep-line': preview.caption && !pending,
      'close-line': preview.caption && !pending,
    };
    const hadFocus = byId('prompt').contains(document.activeElement);
    for (const [id, isShown] of Object.entries(shown)) byId(id).hidden = !isShown;
    // Pause and Resume take each other's place, and the keyboard should find the other under its finger.
    if (hadFocus && engineCount === 2) byId(shown.pause ? 'pause' : 'resume').focus();
    say(byId('play-on'), engineCount === 0 ? 'Play the engine from here' : 'Let the engine move');
    byId('play-on').classList.toggle('primary', engineCount > 0);
  });
}
