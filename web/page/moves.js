// The list of moves with their variations, and the tools that rearrange it.

/** @import { MoveNode } from './types.js' */
/** @import { Session } from './session.js' */

import { icon } from './art.js';
import { byId, enable, html, say } from './dom.js';
import { FAULTS, moveLabel, sideAfter, sideName } from './names.js';
import { flatten, isOnMainLine } from './tree.js';

/** A larger tree, such as an opening book, shows only the first move of each variation that is not on the board. */
const MOST_MOVES_UNFOLDED = 400;

/** @param {Session} session */
export function setUpMoveList(session) {
  const list = byId('moves');
  const comment = byId('comment', HTMLTextAreaElement);
  /** @type {Map<MoveNode, HTMLElement>} */
  const buttons = new Map();
  let edition = -1;
  /** @type {Set<MoveNode> | null} The line that is unfolded; null if all are. */
  let unfolded = null;
  /** @type {HTMLElement | undefined} */
  let current;

  /** @type {(node: MoveNode, isMain: boolean, hasMore?: boolean) => HTMLElement} */
  function item(node, isMain, hasMore = false) {
    const { game } = session;
    const { cell, ply, notes } = node;
    const [side, fault] = [sideAfter(game, ply - 1), notes.fault && FAULTS[notes.fault.name]];
    const unseen = (/** @type {string} */ text) => html('span', { class: 'unseen' }, text);
    const button = html(
      'button',
      { type: 'button', tabindex: -1, class: notes.comment ? 'commented' : '' },
      html('small', {}, `${ply}.`),
      icon(game.rules.family, side),
      unseen(`${sideName(game, side)}${game.rules.family === 'connect4' ? ' column' : ''}`),
      moveLabel(game, cell) + (hasMore ? '…' : ''),
      ...(fault
        ? [html('span', { class: 'sign', 'aria-hidden': 'true' }, fault.sign), unseen(fault.words)]
        : []),
      ...(isMain ? [] : [unseen('variation')]),
    );
    button.onclick = () => session.goTo(() => node);
    buttons.set(node, button);
    return html('li', {}, button);
  }

  /**
   * A line from `first` on. The alternatives to each move come right after it, as in a book.
   * @type {(first: MoveNode | undefined, isMain: boolean) => HTMLElement[]}
   */
  function items(first, isMain) {
    const made = [];
    for (let node = first; node; node = node.children[0]) {
      made.push(item(node, isMain));
      const [main, ...others] = node.parent?.children ?? [];
      if (main !== node) continue;
      const folded = others.filter((other) => unfolded && !unfolded.has(other));
      const lines = others.filter((other) => !folded.includes(other)).map((other) => items(other, false));
      if (folded.length > 0)
        lines.unshift(folded.map((other) => item(other, false, other.children.length > 0)));
      made.push(...lines.map((line) => html('li', { class: 'variation' }, html('ol', {}, ...line))));
    }
    return made;
  }

  byId('promote').onclick = () => session.promote();
  byId('prune').onclick = () => session.prune();
  byId('restore').onclick = () => session.restore();
  comment.oninput = () => {
    session.node.notes.comment = comment.value || undefined;
    session.annotated();
  };

  session.watch(() => {
    const { game, node, lastEdit } = session;
    const hadFocus = list.contains(document.activeElement);
    if (edition !== session.edition || (unfolded && !unfolded.has(node))) {
      edition = session.edition;
      unfolded = flatten(game.root).length > MOST_MOVES_UNFOLDED ? new Set(session.line) : null;
      buttons.clear();
      list.replaceChildren(...items(game.root.children[0], true));
    }
    const button = buttons.get(node) ?? buttons.get(game.root.children[0]);
    const hasMoved = button !== current;
    current?.removeAttribute('aria-current');
    current?.setAttribute('tabindex', '-1');
    // One stop for the Tab key; the arrow keys walk the tree.
    button?.setAttribute('tabindex', '0');
    button?.setAttribute('aria-current', String(node.ply > 0));
    current = button;
    if (button && hasMoved) list.scrollTop = button.offsetTop - list.clientHeight / 2;
    if (hadFocus) button?.focus({ preventScroll: true });

    byId('no-moves').hidden = buttons.size > 0;
    byId('promote').hidden = isOnMainLine(node);
    enable('prune', node.ply > 0);
    byId('restore').hidden = !lastEdit;
    say(byId('restore'), `Undo ${lastEdit?.name}`);
    if (comment.value !== (node.notes.comment ?? '')) comment.value = node.notes.comment ?? '';
  });
}
