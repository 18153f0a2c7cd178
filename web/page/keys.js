// The keys that work wherever the focus is.

import { blur, byId } from './dom.js';
import { devices, isTextField } from './presses.js';
import { pathTo } from './tree.js';

/** @type {(session: Session, board: Board) => void} */
export function setUpKeys(session, board) {
  /** Goes to the next or the previous variation, at the nearest move that has one. @param {number} step */
  const switchLine = (step) =>
    session.goTo(() => {
      const { game, node } = session;
      const neighbours = pathTo(node).map((each) => {
        const siblings = each.parent?.children ?? [];
        // What was tried after the game's end is below that end.
        return siblings[siblings.indexOf(each) + step] ?? (step < 0 && each.parent === game.end && game.end);
      });
      const below = step > 0 ? node.children[node === game.end ? 0 : 1] : null;
      return neighbours.findLast(Boolean) ?? below;
    });

  /** @type {(event: KeyboardEvent) => (() => unknown) | undefined} */
  function actionOf({ key: typed, ctrlKey, metaKey, shiftKey, target }) {
    const key = typed.toLowerCase();
    const press = (/** @type {string | undefined} */ id) => (id ? () => byId(id).click() : undefined);
    if (ctrlKey || metaKey) {
      const edit = session.edits.at(-1);
      const isAtEdit =
        session.activity === 'game' && edit && [edit.node, edit.node.parent].includes(session.node);
      return press({ z: shiftKey ? 'redo' : isAtEdit ? 'restore' : 'undo', y: 'redo' }[key]);
    }
    const hasNoLine =
      ['editor', 'puzzle'].includes(session.activity) || session.game.root.children.length === 0;
    const isForBoard = key.startsWith('arrow') && hasNoLine;
    if (key === 'b' || isForBoard || (target === document.body && ['enter', ' '].includes(key)))
      return () => board.focus();
    if (key === 'arrowup' || key === 'arrowdown') return () => switchLine(key === 'arrowup' ? -1 : 1);
    if (key === 'l') return () => session.backToGame();
    if (key === 'escape') return () => (session.preview ? session.showLine([]) : blur());
    const { family, width } = board.view.rules;
    if (family === 'connect4' && /^[1-9]$/.test(key) && Number(key) <= width)
      return () => board.play({ column: Number(key) - 1, row: 0 });
    return press(document.querySelector(`[aria-keyshortcuts~="${CSS.escape(key)}" i]`)?.id);
  }

  document.onkeydown = (event) => {
    const { target, key } = event;
    if (event.defaultPrevented || event.altKey || document.querySelector('dialog[open]')) return;
    if (key === 'Escape' && byId('menu').matches(':popover-open')) return;
    // The focus stays in a dialog for a moment after it has closed.
    if (target instanceof HTMLElement && !target.closest('dialog')) {
      if (isTextField(target) && key !== 'Escape') return;
      const isOwn = target.matches('select')
        ? key !== 'Escape'
        : target.matches('[type=radio]') && /^Arrow/.test(key);
      // A control that was only clicked does not keep the keys.
      if (isOwn && devices.focus === 'keys') return;
      if (isOwn && key !== 'Tab') blur();
    }
    const action = actionOf(event);
    if (action) event.preventDefault();
    action?.();
  };
}
