// The buttons around the board, and what holds for every press.

import { byId, complain, enable, onClick } from './dom.js';
import { afresh } from './game.js';
import { read, write } from './library.js';
import { swapped } from './names.js';

const STEPS = { first: -Infinity, back: -1, forward: 1, last: Infinity };
/** The second half of a double tap comes this soon, and this near. */
const [DOUBLE_TAP_MS, DOUBLE_TAP_PX] = [400, 30];

/** The second half of a double click or tap must not press what the first half put beneath it. */
function guardPresses() {
  let last = { control: /** @type {unknown} */ (null), text: '', time: -Infinity, x: 0, y: 0 };
  let isTouch = false;
  document.addEventListener('pointerdown', (event) => (isTouch = event.pointerType === 'touch'), true);
  const guard = (/** @type {MouseEvent} */ event) => {
    const { target, detail, timeStamp: time, clientX: x, clientY: y } = event;
    if (detail === 0 || !(target instanceof HTMLElement || target instanceof SVGElement)) return;
    const control = target.closest('#board') ?? target.closest('button, label') ?? target;
    const text = control.matches('button') ? `${control.textContent}` : '';
    const isQuick = time - last.time < DOUBLE_TAP_MS && Math.hypot(x - last.x, y - last.y) < DOUBLE_TAP_PX;
    if ((isTouch ? isQuick : detail > 1) && (control !== last.control || text !== last.text)) {
      event.preventDefault();
      return event.stopPropagation();
    }
    last = { control, text, time, x, y };
    // A button that kept the focus after a click would be pressed again by Enter.
    if (!control.closest('dialog, #moves')) target.closest('button')?.blur();
  };
  document.addEventListener('click', guard, true);
}

/** @type {(session: Session, board: Board, editor: Editor) => void} */
export function setUpControls(session, board, editor) {
  guardPresses();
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

  /** @param {boolean} swapsSides */
  function playAgain(swapsSides) {
    const { names, opening, isRecord } = session.game;
    const game = afresh(session.game);
    game.seats = swapped(game.seats, swapsSides);
    if (!isRecord) game.names = swapped(names, swapsSides !== Boolean(opening?.isSwapped));
    session.switchTo(game).then(board.welcome, complain);
  }

  onClick({
    undo: () => takeTurn(-1),
    redo: () => takeTurn(1),
    hint: () => session.askForHint(),
    keys: () => byId('keys-dialog', HTMLDialogElement).showModal(),
    pause: () => session.set({ isPaused: true }),
    resume: () => session.set({ isPaused: false }),
    'take-over': () => session.playEngineFromHere().then(board.welcome, complain),
    again: () => playAgain(false),
    rematch: () => playAgain(true),
    'close-line': () => session.showLine([]),
    'keep-line': () => session.preview && session.addLine(session.preview.cells, session.preview.count),
  });

  session.watch(() => {
    const { node, line, preview } = session;
    const [place, end] = preview ? [preview.count, preview.cells.length] : [node.ply, line.length - 1];
    for (const [id, step] of Object.entries(STEPS))
      enable(id, canLeave() && (step < 0 ? place > 0 : place < end));
    for (const [id, step] of Object.entries({ undo: -1, redo: 1 }))
      enable(id, editor.isOpen ? editor.canStep(step) : canLeave() && Boolean(session.turnTarget(step)));
    enable('hint', session.canHint);
    document.body.dataset.activity = session.activity;
  });
}
