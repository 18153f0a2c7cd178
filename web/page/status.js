// The titles and the status line.

import { say } from './dom.js';
import { isInGame } from './game.js';
import { gameDetails, gameTitle, other, sideAfter, sideName, spokenMove } from './names.js';
import { pendingVerb } from './prompts.js';
import { openingTask, openingTitle, openingWords } from './opening.js';

/** @param {Session} session */
function headline({ view, game, node, thought, engineCount, activity, opening, isEnginesTurn }) {
  const { result, toMove } = view;
  const { ending } = node.notes;
  if (activity === 'editor') return 'Set up a position';
  if (result === 'draw') return 'Draw';
  if (result && view.winningCells.length === 0) return `${sideName(view, result)} wins by a forbidden move`;
  if (result) {
    const hasBeatenEngine = node.notes.by === 'human' && typeof node.parent?.notes.by === 'number';
    return `${sideName(view, result)} wins${hasBeatenEngine ? '. Well played!' : ''}`;
  }
  if (thought === 'move') return `${opening ? 'The computer' : sideName(view, toMove)} is thinking…`;
  if (opening && !isEnginesTurn) return openingTask(view, opening);
  if (opening && node === game.end) return 'Paused in the opening';
  if (ending?.result === 'draw') return 'Recorded as a draw';
  if (ending)
    return `${sideName(view, ending.result)} won${ending.how ? ` after ${ending.how}` : ', as recorded'}`;
  if (engineCount === 2 && game.isPaused && activity === 'game')
    return `Paused, ${sideName(view, toMove)} to move`;
  const isYours = engineCount === 1 && game.seats[toMove] === 'human' && activity === 'game';
  return isYours ? 'Your move' : `${sideName(view, toMove)} to move`;
}

/** @param {Session} session */
function byline(session) {
  const { game, view, node, thought, hint, preview } = session;
  if (preview) {
    const { cells, count } = preview;
    const side = sideName(game, sideAfter(game, node.ply + count - 1));
    return `Line, move ${count} of ${cells.length}: ${side} plays ${spokenMove(game, cells[count - 1])}`;
  }
  if (thought === 'hint') return 'Looking for a hint…';
  if (hint) return `Hint: play ${spokenMove(view, hint.cell)}. ${hint.why}`;
  const played = node.parent
    ? `${sideName(view, other(view.toMove))} ${node.cell === 'pass' ? 'passed' : `played ${spokenMove(view, node.cell)}`}`
    : '';
  const opening = openingWords(session);
  if (opening) return session.opening || node.notes.isGiven || !played ? opening : `${opening}. ${played}`;
  if (!isInGame(game, node)) return `Variation, move ${node.ply}: ${played}`;
  if (node !== game.end) return `Move ${node.ply} of ${game.end.ply}${played && `: ${played}`}`;
  return played || (view.result ? 'The position was set up so' : `Get ${view.rules.k} in a row`);
}

/** @type {(session: Session, board: Board) => void} */
export function setUpStatus(session, board) {
  session.watch(() => {
    const { game, activity } = session;
    const { view, pending } = board;
    document.title = `${gameTitle(view.rules)} · inarow`;
    say('game-title', gameTitle(view.rules));
    say('game-details', gameDetails(view.rules));
    say('caption', activity === 'editor' ? '' : (game.title ?? openingTitle(game, view)));
    say('headline', headline(session));
    if (pending) say('byline', `Tap ${pending} again to ${pendingVerb(session).toLowerCase()} it`);
    else say('byline', activity === 'editor' ? `${sideName(view, view.toMove)} to move` : byline(session));
  });
}
