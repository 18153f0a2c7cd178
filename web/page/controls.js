// The buttons that are always there: the steps, the switches and the menu.

import { byId, complain, enable, onClick, show } from './dom.js';
import { read, write } from './library.js';

const STEPS = { first: -Infinity, back: -1, forward: 1, last: Infinity };

/** @type {(session: Session, board: Board, editor: Editor) => void} */
export function setUpControls(session, board, editor) {
  for (const id of ['analyse', 'threats', 'numbers']) {
    const toggle = byId(id, HTMLInputElement);
    toggle.checked = Boolean(read('sessionStorage', `inarow:${id}`));
    toggle.onchange = () => {
      write('sessionStorage', `inarow:${id}`, toggle.checked ? 'on' : '');
      session.announce();
    };
  }
  for (const button of document.querySelectorAll('[data-close]'))
    button.addEventListener('click', () => button.closest('dialog')?.close());

  // The menu closes first, so that a dialog or a card is not opened beneath it.
  const menu = byId('menu');
  menu.addEventListener('click', () => menu.togglePopover(false), true);

  const canLeave = () => session.activity === 'game' || session.activity === 'forced-win';
  for (const [id, step] of Object.entries(STEPS)) {
    const target = () =>
      session.line[Math.max(0, Math.min(session.line.length - 1, session.node.ply + step))];
    byId(id).addEventListener('click', () => {
      const { preview } = session;
      if (preview) session.showLine(preview.cells, preview.count + step);
      else if (canLeave()) session.goTo(target);
    });
  }

  /** @param {number} step */
  const takeTurn = (step) =>
    editor.isOpen ? editor.step(step) : canLeave() && session.goTo(() => session.turnTarget(step), true);

  const canPass = () => Boolean(session.view.canPass) && !session.opening && canLeave();

  function canTakeOver() {
    const { game, view, activity, opening } = session;
    return activity === 'game' && !view.result && !opening && Boolean(view.moves.length > 0 || game.start);
  }

  onClick({
    undo: () => takeTurn(-1),
    redo: () => takeTurn(1),
    pass: () => canPass() && session.play(() => 'pass'),
    hint: () => session.askForHint(),
    keys: () => byId('keys-dialog', HTMLDialogElement).showModal(),
    'take-over': () => canTakeOver() && session.playEngineFromHere().then(board.welcome, complain),
  });

  let { root } = session.game;
  session.watch(() => {
    // On a phone, another game begins with its players in sight.
    if (root !== session.game.root) scrollTo(0, 0);
    root = session.game.root;
    const { node, line, preview } = session;
    const [place, end] = preview ? [preview.count, preview.cells.length] : [node.ply, line.length - 1];
    for (const [id, step] of Object.entries(STEPS))
      enable(id, canLeave() && (step < 0 ? place > 0 : place < end));
    for (const [id, step] of Object.entries({ undo: -1, redo: 1 }))
      enable(id, editor.isOpen ? editor.canStep(step) : canLeave() && Boolean(session.turnTarget(step)));
    show({ pass: session.view.canPass });
    enable('pass', canPass());
    enable('hint', session.canHint);
    enable('take-over', canTakeOver());
    document.documentElement.dataset.activity = session.activity;
  });
}
