// The buttons that suit the moment, beside the status line.

import { button, byId, complain, update } from './dom.js';
import { afresh, isInGame } from './game.js';
import { swapped } from './names.js';
import { choiceWords } from './opening.js';

/** @typedef {[words: string, action: () => unknown, look?: string]} Prompt */

/** What a second tap does to a point. @param {Session} session */
export function pendingVerb({ activity, opening }) {
  if (activity === 'editor') return 'Change';
  return opening?.task === 'offer' ? 'Offer' : opening?.task === 'keep' ? 'Keep' : 'Play';
}

/** @type {(session: Session, board: Board) => void} */
export function setUpPrompts(session, board) {
  /** @param {boolean} swapsSides */
  function playAgain(swapsSides) {
    const { names, opening, isRecord } = session.game;
    const game = afresh(session.game);
    game.seats = swapped(game.seats, swapsSides);
    if (!isRecord) game.names = swapped(names, swapsSides !== Boolean(opening?.isSwapped));
    session.switchTo(game).then(board.welcome, complain);
  }

  /** @returns {(Prompt | false)[]} */
  function prompts() {
    const { game, node, view, thought, activity, engineCount, isEnginesTurn, opening, preview } = session;
    if (board.pending) return [[`${pendingVerb(session)} ${board.pending}`, board.confirm, 'primary']];
    if (preview) {
      return [
        ['Add to the game', () => session.addLine(preview.cells, preview.count)],
        ['Hide the line', () => session.showLine([])],
      ];
    }
    if (activity !== 'game') return [];
    if (thought === 'move') return [engineCount === 2 && ['Pause', () => session.set({ isPaused: true })]];
    if (opening?.choices.length && !isEnginesTurn) {
      const choose = (/** @type {string} */ choice) => session.choose(choice).then(board.welcome);
      const look = opening.task === 'declare' ? 'small' : undefined;
      return opening.choices.map((each) => [choiceWords(game, opening, each), () => choose(each), look]);
    }
    if (view.result && node === game.end) {
      return [
        node.ply > 0 && !node.notes.value && ['Review', () => byId('review').click()],
        ['Play again', () => playAgain(false)],
        engineCount === 1 && ['Swap sides', () => playAgain(true), 'primary'],
      ];
    }
    const { offers = [], given = 0 } = view.opening ?? {};
    // Until each side has made a move of its own.
    const hasJustOpened = offers.length > 0 && !opening && node.ply <= given + 2;
    const isPastTurn = Boolean(opening) && node !== game.end && !game.isTakingBack;
    const resume = () => session.set({ isPaused: false });
    return [
      hasJustOpened && ['Rank the fifth moves', () => byId('fifth').click()],
      isPastTurn && ['Back to the game', () => session.goTo(() => game.end)],
      !isInGame(game, node) && ['Back to the game', () => session.backToGame()],
      isEnginesTurn && [engineCount === 2 ? 'Resume' : 'Let the computer move', resume, 'primary'],
    ];
  }

  session.watch(() => {
    const offered = prompts().filter((prompt) => prompt !== false);
    update('prompt', ...offered.map(([words, action, look = '']) => button({ class: look }, action, words)));
  });
}
