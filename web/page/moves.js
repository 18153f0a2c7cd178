// The list of moves with their variations, and the tools that rearrange it.

import { icon } from './art.js';
import { button, byId, enable, html, onClick, say, show } from './dom.js';
import { isInGame } from './game.js';
import { FAULTS, moveLabel, sideAfter, sideName } from './names.js';
import { flatten } from './tree.js';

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
  /** The position of the comment in its box, which stays while it is typed, though the engine moves. */
  let commented = session.node;

  /** @type {(node: MoveNode, isMain: boolean, hasMore?: boolean) => HTMLElement} */
  function item(node, isMain, hasMore = false) {
    const { game } = session;
    const { cell, ply, notes } = node;
    const [side, fault] = [sideAfter(game, ply - 1), notes.fault && FAULTS[notes.fault.name]];
    const unseen = (/** @type {string} */ text) => html('span', { class: 'unseen' }, text);
    const made = button(
      { tabindex: -1, class: notes.comment ? 'commented' : '' },
      () => session.goTo(() => node),
      html('small', {}, `${ply}.`),
      icon(game.rules.family, side),
      unseen(`${sideName(game, side)}${game.rules.family === 'connect4' ? ' column' : ''}`),
      moveLabel(game, cell) + (hasMore ? '…' : ''),
      html('span', { class: 'sign', 'aria-hidden': 'true' }, fault?.sign ?? ''),
      unseen([fault?.words, !isMain && 'variation'].filter(Boolean).join(' ')),
    );
    buttons.set(node, made);
    return html('li', {}, made);
  }

  /** @type {(firsts: MoveNode[]) => HTMLElement[]} */
  function variations(firsts) {
    const folded = firsts.filter((first) => unfolded && !unfolded.has(first));
    const lines = firsts.filter((first) => !folded.includes(first)).map((first) => items(first, false));
    if (folded.length > 0)
      lines.unshift(folded.map((first) => item(first, false, first.children.length > 0)));
    return lines.map((line) => html('li', { class: 'variation' }, html('ol', {}, ...line)));
  }

  /**
   * A line from `first` on. The alternatives to each move come right after it, as in a book.
   * @type {(first: MoveNode, isMain: boolean) => HTMLElement[]}
   */
  function items(first, isMain) {
    const made = first.parent ? [item(first, isMain)] : [];
    let node = first;
    while (node !== session.game.end && node.children.length > 0) {
      made.push(item(node.children[0], isMain), ...variations(node.children.slice(1)));
      node = node.children[0];
    }
    return [...made, ...variations(node.children)];
  }

  function showComment() {
    if (document.activeElement !== comment) comment.value = (commented = session.node).notes.comment ?? '';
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

  session.watch(() => {
    const { game, node, edits } = session;
    const hadFocus = list.contains(document.activeElement);
    if (edition !== session.edition || (unfolded && !unfolded.has(node))) {
      edition = session.edition;
      unfolded = flatten(game.root).length > MOST_MOVES_UNFOLDED ? new Set(session.line) : null;
      buttons.clear();
      list.replaceChildren(...items(game.root, true));
    }
    const shown = buttons.get(node) ?? buttons.get(game.root.children[0]);
    if (shown && shown !== current) list.scrollTop = shown.offsetTop - list.clientHeight / 2;
    current?.removeAttribute('aria-current');
    current?.setAttribute('tabindex', '-1');
    // One stop for the Tab key; the arrow keys walk the tree.
    shown?.setAttribute('tabindex', '0');
    shown?.setAttribute('aria-current', String(node.ply > 0));
    current = shown;
    if (hadFocus) shown?.focus({ preventScroll: true });

    show({ 'no-moves': buttons.size === 0, promote: !isInGame(game, node), restore: edits.length > 0 });
    enable('prune', node.ply > 0);
    say('restore', `Undo ${edits.at(-1)?.name}`);
    showComment();
  });
}
