// The titles, the status line, and the buttons that suit the moment.

import { icon } from './art.js';
import { button, byId, say, show } from './dom.js';
import { isInGame } from './game.js';
import { SIDES, gameDetails, gameTitle, levelName, other, sideAfter, sideName, spokenMove } from './names.js';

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
  if (thought === 'move') return `${opening ? 'The engine' : sideName(view, toMove)} is thinking…`;
  if (opening && isEnginesTurn) return 'Paused in the opening';
  if (opening)
    return opening.choices.length > 0 ? 'Choose a colour' : `Place a stone for ${sideName(view, toMove)}`;
  if (ending?.result === 'draw') return 'Recorded as a draw';
  if (ending)
    return `${sideName(view, ending.result)} won${ending.how ? ` after ${ending.how}` : ', as recorded'}`;
  if (engineCount === 2 && game.isPaused && activity === 'game')
    return `Paused, ${sideName(view, toMove)} to move`;
  const isYours = engineCount === 1 && game.seats[toMove] === 'human' && activity === 'game';
  return isYours ? 'Your move' : `${sideName(view, toMove)} to move`;
}

/** Whose turn of the opening it is, or who has just taken a colour. @param {Session} session */
function openingWords({ game, view, node, opening, engineCount }) {
  if (!game.opening) return '';
  const { rule, choices, isSwapped } = game.opening;
  const who = (/** @type {Side} */ side) => {
    if (engineCount === 1) return game.seats[side] === 'engine' ? 'the engine' : 'you';
    return `the ${(side === 'x') === !isSwapped ? 'first' : 'second'} player`;
  };
  if (opening) {
    const actor = who(opening.side);
    if (opening.choices.length === 0)
      return `${rule}: stone ${node.ply + 1} of ${opening.goal}, placed by ${actor}`;
    return `${rule}: ${actor} choose${actor === 'you' ? '' : 's'}, and ${sideName(game, view.toMove)} moves next`;
  }
  const { ply, choice } = choices.at(-1) ?? { ply: 0 };
  const isNews = node === game.end && node.ply <= ply + 1 && (choice === 'x' || choice === 'o');
  return isNews ? `${who(choice)} took ${sideName(game, choice)}` : '';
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
  if (hint) return `Hint: play ${spokenMove(view, hint)}`;
  const played = node.parent
    ? `${sideName(view, other(view.toMove))} played ${spokenMove(view, node.cell)}`
    : '';
  const opening = openingWords(session).replace(/^./, (letter) => letter.toUpperCase());
  if (opening) return node.notes.isGiven || !played ? opening : `${opening}. ${played}`;
  if (!isInGame(game, node)) return `Variation, move ${node.ply}: ${played}`;
  if (node !== game.end) return `Move ${node.ply} of ${game.end.ply}${played && `: ${played}`}`;
  return played || (view.result ? 'The position was set up so' : `Get ${view.rules.k} in a row`);
}

/** @param {Session} session */
function players({ game, engineCount }) {
  const names = SIDES.map((side) => game.names[side] ?? sideName(game, side)).join(' against ');
  const named = game.title ?? ((game.names.x || game.names.o) && names);
  return [named, engineCount > 0 && `Level ${levelName(game.level)}`].filter(Boolean).join(', ');
}

/** @type {(session: Session, board: Board) => void} */
export function setUpStatus(session, board) {
  /** @param {string[]} choices Those of the opening: a side to take, or to add stones. */
  function offer(choices) {
    const words = (/** @type {string} */ choice) =>
      choice === 'x' || choice === 'o' ? `Take ${sideName(session.game, choice)}` : 'Add two stones';
    if (byId('choices').textContent === choices.map(words).join('')) return;
    const choose = (/** @type {string} */ choice) => session.choose(choice).then(board.welcome);
    byId('choices').replaceChildren(
      ...choices.map((choice) => button({}, () => choose(choice), words(choice))),
    );
  }

  session.watch(() => {
    const { game, thought, activity, engineCount, isEnginesTurn, opening, preview } = session;
    const { view, pending } = board;
    const side = view.result ?? view.toMove;
    document.title = `${gameTitle(view.rules)} · inarow`;
    say('game-title', gameTitle(view.rules));
    say('game-details', gameDetails(view.rules));
    say('game-players', activity === 'editor' ? '' : players(session));
    say('headline', headline(session));
    if (pending) say('byline', `Tap ${pending} again to play it`);
    else say('byline', activity === 'editor' ? `${sideName(view, view.toMove)} to move` : byline(session));
    byId('turn').replaceChildren(...(side === 'draw' ? [] : [icon(view.rules.family, side)]));
    byId('turn').classList.toggle('thinking', thought !== 'idle');

    const isGame = activity === 'game' && !preview && !pending;
    const hasBegun = !opening && (game.root.children.length > 0 || Boolean(game.start));
    const hadFocus = byId('prompt').contains(document.activeElement);
    offer(isGame && !isEnginesTurn && opening ? opening.choices : []);
    show({
      confirm: pending,
      pause: isGame && engineCount === 2 && thought === 'move',
      resume: isGame && isEnginesTurn && thought !== 'move',
      'take-over': isGame && !view.result && engineCount === 0 && hasBegun,
      again: isGame && view.result,
      rematch: isGame && view.result && engineCount === 1,
      'keep-line': preview && !pending,
      'close-line': preview && !pending,
    });
    // Pause and Resume take each other's place, and the keyboard should find the other under its finger.
    if (hadFocus && engineCount === 2) byId(thought === 'move' ? 'pause' : 'resume').focus();
    say('confirm', `Play ${pending}`);
    say('resume', engineCount === 2 ? 'Resume' : 'Let the engine move');
  });
}
