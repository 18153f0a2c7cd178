// The titles, the status line, and the buttons that suit the moment.

/** @import { Board } from './board.js' */
/** @import { Preview } from './preview.js' */
/** @import { Session } from './session.js' */

import { icon } from './art.js';
import { byId, say } from './dom.js';
import { SIDES, gameDetails, gameTitle, other, sideName, spokenMove } from './names.js';
import { choiceOf, choiceWords } from './swap2.js';
import { isOnMainLine } from './tree.js';

/** @param {Session} session */
function headline({ view, game, node, thought, engineCount, activity, opening, isEnginesTurn }) {
  const { result, toMove } = view;
  const { ending } = node.notes;
  if (result === 'draw') return 'Draw';
  if (result && view.line.length === 0) return `${sideName(view, result)} wins by a forbidden move`;
  if (result) {
    const hasBeatenEngine = node.notes.by === 'human' && typeof node.parent?.notes.by === 'number';
    return `${sideName(view, result)} wins${hasBeatenEngine ? '. Well played!' : ''}`;
  }
  if (thought === 'move') return `${opening ? 'The engine' : sideName(view, toMove)} is thinking…`;
  if (opening && isEnginesTurn) return 'Paused in the opening';
  if (opening) return opening.isChoice ? 'Choose a colour' : `Place a stone for ${sideName(view, toMove)}`;
  if (ending?.result === 'draw') return 'Recorded as a draw';
  if (ending)
    return `${sideName(view, ending.result)} won${ending.how ? ` after ${ending.how}` : ', as recorded'}`;
  if (engineCount === 2 && game.isPaused && activity === 'game')
    return `Paused, ${sideName(view, toMove)} to move`;
  const isYours = engineCount === 1 && game.seats[toMove] === 'human' && activity === 'game';
  return isYours ? 'Your move' : `${sideName(view, toMove)} to move`;
}

/** @param {Session} session */
function openingByline({ game, node, opening, engineCount, isEnginesTurn }) {
  if (!opening) return null;
  const role = `the ${opening.seat === 'x' ? 'first' : 'second'} player`;
  const who = engineCount === 1 ? (isEnginesTurn ? 'the engine' : 'you') : role;
  if (!opening.isChoice) return `Swap2: stone ${node.ply + 1} of ${opening.goal}, placed by ${who}`;
  return `Swap2: ${who} choose${who === 'you' ? '' : 's'}, and ${sideName(game, 'o')} moves next`;
}

/** @param {Session} session */
function byline({ game, view, node, line, thought, hint }) {
  if (thought === 'hint') return 'Looking for a hint…';
  if (hint) return `Hint: play ${spokenMove(view, hint.cell)}`;
  const played = node.parent
    ? `${sideName(view, other(view.toMove))} played ${spokenMove(view, node.cell)}`
    : '';
  const choice = node.children.length === 0 && choiceOf(game);
  if (choice && node.notes.isGiven && node.ply === choice.ply) return choiceWords(game, choice);
  if (choice && node.parent?.notes.isGiven && node.parent.ply === choice.ply)
    return `${choiceWords(game, choice)}. ${played}`;
  if (!isOnMainLine(node)) return `Variation, move ${node.ply}: ${played}`;
  if (node.children.length > 0) return `Move ${node.ply} of ${line.length - 1}${played && `: ${played}`}`;
  return played || (view.result ? 'The position was set up so' : `Get ${view.rules.k} in a row`);
}

/** @type {(session: Session, board: Board, preview: Preview) => void} */
export function setUpStatus(session, board, preview) {
  session.watch(() => {
    const { game, thought, activity, engineCount, isEnginesTurn, opening } = session;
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
    say(byId('byline'), aimed || editing || preview.caption || openingByline(session) || byline(session));
    byId('turn').replaceChildren(...(side === 'draw' ? [] : [icon(view.rules.family, side)]));
    byId('turn').classList.toggle('thinking', thought !== 'idle');

    const isGame = activity === 'game' && !preview.caption && !pending;
    const isEngineIdle = isEnginesTurn && thought !== 'move';
    const hasBegun = !opening && (game.root.children.length > 0 || Boolean(game.start));
    const choice = isGame && !isEnginesTurn && opening?.isChoice ? opening : null;
    const shown = {
      confirm: pending,
      'take-x': choice,
      'take-o': choice,
      'add-two': choice && session.node.ply < choice.goal,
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
    for (const each of SIDES) say(byId(`take-${each}`), `Take ${sideName(game, each)}`);
    say(byId('play-on'), engineCount === 0 ? 'Play the engine from here' : 'Let the engine move');
    byId('play-on').classList.toggle('primary', engineCount > 0);
  });
}
