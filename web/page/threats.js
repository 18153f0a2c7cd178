// The overlay that says why: threats, forced replies and forbidden points, on the board and in words.

/** @import { Side, View } from './types.js' */
/** @import { Board } from './board.js' */
/** @import { Session } from './session.js' */

import { ask } from './api.js';
import { forbiddenMark, threatMark } from './art.js';
import { byId, html, sentence, showCard, svg } from './dom.js';
import { SIDES, other, sideName, spokenMove } from './names.js';

/** @typedef {'win' | 'block' | 'odd' | 'even' | 'double' | 'forcing'} Kind */
/** @typedef {{cell: string, side: Side, kind: Kind}} Threat */

/** @type {(view: View, side: Side, cells: string[], canWin: boolean) => Record<Kind, string>} Most urgent first. */
function sentences(view, side, cells, canWin) {
  const [name, rival] = [sideName(view, side), sideName(view, other(side))];
  const moves = cells.map((cell) => spokenMove(view, cell)).join(', ');
  const places = cells.map((cell) => `${spokenMove(view, cell)} row ${cell.slice(1)}`).join(', ');
  const plight =
    cells.length > 1
      ? `${rival} cannot block them all`
      : view.forbidden[cells[0]]
        ? `${rival} is forbidden to block`
        : `${rival} must block`;
  // Under Caro, a stone at the end of a line defends too.
  const reply = canWin || view.rules.rule.startsWith('caro') ? '' : ` ${plight}.`;
  return {
    win: `${name} wins at once: ${moves}.`,
    block: `${name} threatens to win: ${moves}.${reply}`,
    odd: `${name} has ${cells.length > 1 ? 'odd threats' : 'an odd threat'}: ${places}.`,
    even: `${name} has ${cells.length > 1 ? 'even threats' : 'an even threat'}: ${places}.`,
    double: `${name} ${side === view.toMove ? 'can' : 'threatens to'} make two ways to win: ${moves}.`,
    forcing: `${name} ${side === view.toMove ? 'can' : 'could'} force a reply: ${moves}.`,
  };
}

/** @type {Record<Kind, string>} */
const NOTES = {
  win: 'wins here',
  block: 'threatens to win here',
  odd: 'has an odd threat',
  even: 'has an even threat',
  double: 'makes two ways to win here',
  forcing: 'forces a reply here',
};

/** @type {(mark: SVGElement, text: string) => HTMLElement} */
const item = (mark, text) =>
  html(
    'li',
    {},
    svg('svg', { class: 'icon key', viewBox: '-50 -50 100 100', 'aria-hidden': 'true' }, mark),
    text,
  );

/** @type {(session: Session, board: Board) => void} */
export function setUpThreats(session, board) {
  const toggle = byId('threats', HTMLInputElement);
  /** @type {View | null} */
  let subject = null;

  /** @type {(view: View, threats: Threat[]) => void} */
  function show(view, threats) {
    const canWin = threats.some(({ kind }) => kind === 'win');
    const items = /** @type {Kind[]} */ (Object.keys(NOTES)).flatMap((kind) =>
      SIDES.flatMap((side) => {
        const cells = threats
          .filter((each) => each.kind === kind && each.side === side)
          .map(({ cell }) => cell);
        return cells.length > 0
          ? [item(threatMark(kind, side), sentences(view, side, cells, canWin)[kind])]
          : [];
      }),
    );
    const forbidden = Object.entries(view.forbidden).map(([cell, why]) => `${cell} (${why})`);
    if (forbidden.length > 0)
      items.push(item(forbiddenMark(), `Forbidden to Black: ${forbidden.join(', ')}.`));
    const quiet =
      view.rules.family === 'connect4'
        ? 'Neither side is one disc short of a line.'
        : 'Neither side has a forcing move.';
    if (items.length === 0) items.push(html('li', {}, view.result ? 'The game is over.' : quiet));
    byId('threat-list').replaceChildren(...items);
    const { family, height } = view.rules;
    byId('parity-note').hidden = family !== 'connect4' || height % 2 === 1 || Boolean(session.game.start);
    board.showMarks(
      threats.map(({ cell, side, kind }) => ({
        cell,
        shape: threatMark(kind, side),
        note: `${sideName(view, side)} ${NOTES[kind]}${kind === 'odd' || kind === 'even' ? ` in row ${cell.slice(1)}` : ''}`,
      })),
    );
  }

  async function refresh() {
    const view = toggle.checked && !['editor', 'puzzle'].includes(session.activity) ? session.view : null;
    showCard('threat-card', Boolean(view));
    if (view === subject) return;
    subject = view;
    board.showMarks([]);
    if (!view) return;
    try {
      const threats = await ask('threats', { record: view.record });
      if (subject === view) show(view, threats);
    } catch (error) {
      if (subject === view) byId('threat-list').replaceChildren(html('li', {}, sentence(error)));
    }
  }

  toggle.onchange = refresh;
  session.watch(refresh);
}
