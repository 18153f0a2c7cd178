// The keys that work wherever the focus is.

/** @import { Board } from './board.js' */
/** @import { Preview } from './preview.js' */
/** @import { Session } from './session.js' */

import { byId } from './dom.js';
import { pathTo } from './tree.js';

/** @type {Record<string, string | undefined>} The button that each key presses. */
const BUTTONS = {
  u: 'undo',
  r: 'redo',
  h: 'hint',
  a: 'analyse',
  t: 'threats',
  m: 'numbers',
  v: 'review',
  f: 'find-win',
  e: 'edit',
  n: 'new',
  o: 'open',
  s: 'share',
  g: 'my-games',
  p: 'promote',
  delete: 'prune',
  ',': 'back',
  '.': 'forward',
  arrowleft: 'back',
  arrowright: 'forward',
  home: 'first',
  end: 'last',
  '?': 'keys',
};

/** @type {(session: Session, board: Board, preview: Preview) => void} */
export function setUpKeys(session, board, preview) {
  /** Goes to the next or the previous variation, at the nearest move that has any. @param {number} step */
  const switchLine = (step) =>
    session.goTo(() => {
      const fork = pathTo(session.node).findLast(({ parent }) => parent && parent.children.length > 1);
      const siblings = fork?.parent?.children ?? [];
      return fork ? siblings[siblings.indexOf(fork) + step] : session.node.children[step];
    });

  /** @type {(event: KeyboardEvent) => (() => unknown) | undefined} */
  function actionOf({ key: typed, ctrlKey, metaKey, shiftKey, target }) {
    const key = typed.toLowerCase();
    const press = (/** @type {string | undefined} */ id) => (id ? () => byId(id).click() : undefined);
    if (ctrlKey || metaKey) {
      const edit = session.lastEdit;
      const isAtEdit = edit && [edit.node, edit.node.parent].includes(session.node);
      return press({ z: shiftKey ? 'redo' : isAtEdit ? 'restore' : 'undo', y: 'redo' }[key]);
    }
    const isForBoard =
      key.startsWith('arrow') && (session.activity === 'editor' || session.line.length === 1);
    if (key === 'b' || isForBoard || (target === document.body && ['enter', ' '].includes(key)))
      return () => board.focus();
    if (key === 'arrowup' || key === 'arrowdown') return () => switchLine(key === 'arrowup' ? -1 : 1);
    if (key === 'escape') return () => (preview.caption ? preview.close() : board.blur());
    const { family, width } = board.view.rules;
    if (family === 'connect4' && /^[1-9]$/.test(key) && Number(key) <= width)
      return () => board.play({ column: Number(key) - 1, row: 0 });
    return press(BUTTONS[key]);
  }

  document.onkeydown = (event) => {
    const { target, key } = event;
    if (event.defaultPrevented || event.altKey || document.querySelector('dialog[open]')) return;
    // The focus stays in a dialog for a moment after it has closed.
    if (target instanceof Element && !target.closest('dialog')) {
      if (target.matches('select, textarea, input[type=text]')) return;
      if (target.matches('[type=range], [type=radio]') && /^(Arrow|Home|End)/.test(key)) return;
    }
    const action = actionOf(event);
    if (action) event.preventDefault();
    action?.();
  };
}
