// An engine's line as a row of numbered, coloured moves. Pointing at a move shows its position, and a click keeps it.

import { button, html } from './dom.js';
import { briefScore, moveLabel, sideAfter, spokenScore } from './names.js';

/** @type {(session: Session, line: Line, before?: HTMLElement, after?: HTMLElement | false) => HTMLElement} */
export function lineItem(session, { score, moves }, before, after) {
  const { game, node, preview } = session;
  const isShown = preview?.cells[0] === moves[0];
  const plies = moves.map((cell, index) => {
    const side = sideAfter(game, node.ply + index);
    return html(
      'span',
      {
        class: `ply ${side}${isShown && preview.count === index + 1 ? ' shown' : ''}`,
        'data-count': index + 1,
      },
      (index === 0 || side === 'x') && html('small', {}, `${node.ply + index + 1}.`),
      html('span', {}, moveLabel(game, cell)),
    );
  });
  const line = button(
    { class: 'line', 'aria-current': isShown, 'data-cells': moves.join(' ') },
    (event) => session.showLine(moves, pointedAt(event)?.count),
    before,
    html('span', { class: `score ${score.kind}`, role: 'img', title: spokenScore(score) }, briefScore(score)),
    html('span', { class: 'plies' }, ...plies),
    after,
  );
  return html('li', {}, line);
}

/** @type {(event: Event) => Preview | null} */
function pointedAt({ target }) {
  const ply = target instanceof Element ? target.closest('.ply') : null;
  const cells = ply?.closest('.line')?.getAttribute('data-cells')?.split(' ');
  return cells ? { cells, count: Number(ply?.getAttribute('data-count')) } : null;
}

/** @param {Session} session */
export function setUpLines(session) {
  // Not `pointerover`, which also comes when a new line appears beneath a mouse at rest.
  document.onpointermove = document.documentElement.onpointerleave = (event) => {
    const pointed = event.pointerType === 'touch' ? null : pointedAt(event);
    if (JSON.stringify(pointed) === JSON.stringify(session.pointed)) return;
    session.pointed = pointed;
    session.announce();
  };
}
