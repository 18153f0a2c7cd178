// The list of moves: the game in two columns, its variations and comments between them, and the tools that rearrange it.

import { icon } from './art.js';
import { button, byId, enable, html, onClick, say, show, update } from './dom.js';
import { isInGame } from './game.js';
import { FAULTS, moveLabel, sideAfter, sideName } from './names.js';
import { flatten } from './tree.js';

/** A larger tree, such as an opening book, shows only the first move of each variation that is not on the board. */
const MOST_MOVES_UNFOLDED = 400;

/** @param {Session} session */
function listed(session) {
  const { game, node: current } = session;
  const unfolded = flatten(game.root).length > MOST_MOVES_UNFOLDED ? new Set(session.line) : null;
  // One stop for the Tab key; the arrow keys walk the tree.
  const tabStop = current.parent ? current : game.root.children[0];

  /** @type {(node: MoveNode, isMain: boolean, hasMore?: boolean) => HTMLElement} */
  function item(node, isMain, hasMore = false) {
    const { cell, ply, notes } = node;
    const [side, fault] = [sideAfter(game, ply - 1), notes.fault && FAULTS[notes.fault.name]];
    const unseen = (/** @type {string} */ text) => html('span', { class: 'unseen' }, text);
    const made = button(
      { tabindex: node === tabStop ? 0 : -1, 'aria-current': node === current },
      () => session.goTo(() => node),
      html('small', {}, `${ply}.`),
      icon(game.rules.family, side),
      unseen(`${sideName(game, side)}${game.rules.family === 'connect4' ? ' column' : ''}`),
      moveLabel(game, cell) + (hasMore ? '…' : ''),
      fault && html('span', { class: 'sign', 'aria-hidden': true }, fault.sign),
      fault && unseen(fault.words),
      notes.markup?.marked && html('small', { role: 'img', title: 'marked' }, '★'),
      !isMain && unseen('variation'),
    );
    return html('li', { class: side }, made);
  }

  /** @param {MoveNode} node */
  const comment = ({ notes }) =>
    notes.comment ? [html('li', { class: 'aside comment' }, notes.comment)] : [];

  /** @type {(firsts: MoveNode[]) => HTMLElement[]} */
  function variations(firsts) {
    const folded = firsts.filter((first) => unfolded && !unfolded.has(first));
    const lines = firsts.filter((first) => !folded.includes(first)).map((first) => items(first, false));
    if (folded.length > 0)
      lines.unshift(folded.map((first) => item(first, false, first.children.length > 0)));
    return lines.map((line) => html('li', { class: 'aside variation' }, html('ol', {}, ...line)));
  }

  /**
   * A line from `first` on. The alternatives to each move come right after it, as in a book.
   * @type {(first: MoveNode, isMain: boolean) => HTMLElement[]}
   */
  function items(first, isMain) {
    const made = [...(first.parent ? [item(first, isMain)] : []), ...comment(first)];
    let node = first;
    while (node !== game.end && node.children.length > 0) {
      const [next, ...others] = node.children;
      made.push(item(next, isMain), ...comment(next), ...variations(others));
      node = next;
    }
    return [...made, ...variations(node.children)];
  }

  return items(game.root, true);
}

/** Scrolls the list, and not the page around it. @type {(list: HTMLElement, item: Element) => void} */
function centreOn(list, item) {
  const [outer, inner] = [list, item].map((element) => element.getBoundingClientRect());
  const isIn =
    inner.top >= outer.top &&
    inner.bottom <= outer.bottom &&
    inner.left >= outer.left &&
    inner.right <= outer.right;
  if (!isIn)
    list.scrollBy(inner.left - outer.left - outer.width / 2, inner.top - outer.top - outer.height / 2);
}

/** @param {Session} session */
export function setUpMoveList(session) {
  const list = byId('moves');
  const comment = byId('comment', HTMLTextAreaElement);
  /** The position of the comment in its box, which stays while it is typed, though the engine moves. */
  let commented = session.node;
  /** @type {MoveNode | null} */
  let shown = null;
  let width = 0;

  function showComment() {
    if (document.activeElement !== comment) comment.value = (commented = session.node).notes.comment ?? '';
  }

  function showCurrent() {
    const current = list.querySelector('[tabindex="0"]');
    if (current) centreOn(list, current);
  }

  onClick({
    promote: () => session.promote(),
    prune: () => session.prune(),
    restore: () => session.restore(),
  });
  comment.onblur = showComment;
  comment.oninput = () => {
    commented.notes.comment = comment.value || undefined;
    session.annotated();
  };
  // A card that opens takes its room from the list.
  new ResizeObserver(showCurrent).observe(list);

  session.watch(() => {
    const { game, node, edits } = session;
    const hadFocus = list.contains(document.activeElement);
    update('moves', ...listed(session));
    if (hadFocus)
      /** @type {HTMLElement | null} */ (list.querySelector('[tabindex="0"]'))?.focus({
        preventScroll: true,
      });
    // On a phone, a review's signs lengthen the strip, and would push the move out of it.
    if (node !== shown || list.scrollWidth !== width) showCurrent();
    [shown, width] = [node, list.scrollWidth];
    show({ promote: !isInGame(game, node), restore: edits.length > 0 });
    enable('prune', node.ply > 0);
    say('restore', `Undo ${edits.at(-1)?.name}`);
    showComment();
  });
}
