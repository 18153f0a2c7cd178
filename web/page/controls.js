// The buttons around the board.

/** @import { Board } from './board.js' */
/** @import { Preview } from './preview.js' */
/** @import { Session } from './session.js' */

import { byId, complain, enable } from './dom.js';
import { SIDES, other } from './names.js';
import { asBegun, swapped } from './swap2.js';
import { newRoot } from './tree.js';

/** @type {(session: Session, board: Board, preview: Preview) => void} */
export function setUpControls(session, board, preview) {
  const steps = { first: -Infinity, back: -1, forward: 1, last: Infinity };
  for (const [id, step] of Object.entries(steps)) {
    const target = () =>
      session.line[Math.max(0, Math.min(session.line.length - 1, session.node.ply + step))];
    byId(id).onclick = () => (preview.caption ? preview.step(step) : session.goTo(target));
  }
  byId('undo').onclick = () => session.goTo(() => session.undoTarget);
  byId('redo').onclick = () => session.goTo(() => session.redoTarget);
  byId('hint').onclick = () => session.askForHint();
  byId('keys').onclick = () => byId('keys-dialog', HTMLDialogElement).showModal();
  byId('pause').onclick = () => session.set(() => ({ isPaused: true }));
  byId('resume').onclick = () => session.set(() => ({ isPaused: false }));
  byId('play-on').onclick = byId('take-over').onclick = () => {
    session.set(() => {
      const { game, view, engineCount } = session;
      const seats = engineCount > 0 ? game.seats : { ...game.seats, [other(view.toMove)]: 'engine' };
      return { seats, isPaused: false };
    });
    board.welcome();
  };

  for (const side of SIDES)
    byId(`take-${side}`).onclick = () => session.take(side).then(() => board.welcome());
  byId('add-two').onclick = () => session.addTwo().then(() => board.welcome());

  /** @param {boolean} swapsSides */
  function playAgain(swapsSides) {
    const { game, start, rules } = session.game;
    const { seats, swap2 } = asBegun(session.game);
    session
      .start({
        game,
        start,
        family: rules.family,
        root: newRoot(),
        seats: swapsSides ? swapped(seats) : seats,
        swap2,
      })
      .then(() => board.welcome(), complain);
  }
  byId('again').onclick = () => playAgain(false);
  byId('rematch').onclick = () => playAgain(true);
  for (const button of document.querySelectorAll('[data-close]')) {
    button.addEventListener('click', () => button.closest('dialog')?.close());
  }

  session.watch(() => {
    const { node, activity } = session;
    const canStep = activity !== 'editor';
    for (const [id, step] of Object.entries(steps)) {
      const hasMove = step < 0 ? node.ply > 0 : node.children.length > 0;
      enable(id, canStep && (preview.caption ? preview.canStep(step) : hasMove));
    }
    enable('undo', canStep && Boolean(session.undoTarget));
    enable('redo', canStep && Boolean(session.redoTarget));
    enable('hint', session.canHint);
    document.body.dataset.activity = activity;
  });
}
