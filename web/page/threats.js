// The overlay that says why: threats, forced replies and forbidden points, on the board and in words.

import { Search } from './api.js';
import { forbiddenMark, threatMark } from './art.js';
import { byId, html, sentence, show, svg, update } from './dom.js';
import { SIDES, other, sideName, spokenMove } from './names.js';

/** @typedef {{cell: string, side: Side, kind: string}} Threat */
/** @typedef {{threats: Threat[], defences: string[], forbidden: Record<string, string>, xGetsOddRows: boolean}} Answer */

/** @type {Record<string, {shape: string, text?: string, does: string}>} Most urgent first. */
const KINDS = {
  win: { shape: 'square', text: '✓', does: 'wins at once' },
  block: { shape: 'square', text: '!', does: 'threatens to win' },
  two_ways: { shape: 'diamond', does: 'CAN make two ways to win' },
  forbidden_block: { shape: 'diamond', does: 'CAN win by a four whose block is forbidden' },
  four_three: { shape: 'diamond', text: '3', does: 'CAN win by a four-three' },
  double_three: { shape: 'diamond', text: '3', does: 'CAN win by a double three' },
  odd: { shape: 'ring', text: 'odd', does: 'has an odd threat' },
  even: { shape: 'ring', text: 'even', does: 'has an even threat' },
  four: { shape: 'dot', does: 'COULD force a reply' },
  three: { shape: 'speck', does: 'COULD make an open three' },
};

/** @type {(mark: SVGElement, text: string) => HTMLElement} */
function item(mark, text) {
  const key = svg('svg', { class: 'icon key', viewBox: '-50 -50 100 100', 'aria-hidden': 'true' }, mark);
  return html('li', {}, key, text);
}

/** @type {(session: Session, board: Board) => void} */
export function setUpThreats(session, board) {
  const search = new Search();
  /** @type {View | null} */
  let subject = null;

  /** @type {(view: View, answer: Answer) => void} */
  function list(view, { threats, defences, forbidden, xGetsOddRows }) {
    const mark = (/** @type {Threat} */ { kind, side }) =>
      threatMark(KINDS[kind].shape, side, KINDS[kind].text);
    const words = (/** @type {Threat} */ { kind, side }) => {
      const [can, could] = side === view.toMove ? ['can', 'can'] : ['threatens to', 'could'];
      return `${sideName(view, side)} ${KINDS[kind].does.replace('CAN', can).replace('COULD', could)}`;
    };
    const row = (/** @type {Threat} */ { kind, cell }) =>
      KINDS[kind].shape === 'ring' ? ` row ${cell.slice(1)}` : '';
    /** @param {Threat[]} wins Those of the side that is not to move. */
    const plight = (wins) => {
      if (defences.length > 0)
        return `must block: ${defences.map((cell) => spokenMove(view, cell)).join(' or ')}`;
      return wins.length === 1 && forbidden[wins[0].cell] ? 'is forbidden to block' : 'cannot stop it';
    };
    const items = Object.keys(KINDS)
      .flatMap((kind) =>
        SIDES.map((side) => threats.filter((each) => each.kind === kind && each.side === side)),
      )
      .filter((group) => group.length > 0)
      .map((group) => {
        const places = group.map((each) => spokenMove(view, each.cell) + row(each)).join(', ');
        const mustReply = group[0].kind === 'block' && !threats.some(({ kind }) => kind === 'win');
        const reply = mustReply ? ` ${sideName(view, other(group[0].side))} ${plight(group)}.` : '';
        return item(mark(group[0]), `${words(group[0])}: ${places}.${reply}`);
      });
    const fouls = Object.entries(forbidden).map(([cell, why]) => `${cell} (${why})`);
    if (fouls.length > 0) items.push(item(forbiddenMark(), `Forbidden to Black: ${fouls.join(', ')}.`));
    const quiet = view.result ? 'The game is over.' : 'Neither side has a forcing move.';
    update('threat-list', ...(items.length > 0 ? items : [html('li', {}, quiet)]));
    show({ 'parity-note': xGetsOddRows });

    const marks = threats.map((each) => ({
      cell: each.cell,
      shape: mark(each),
      note: `${words(each)} here${row(each)}`,
    }));
    // On Black's turn the board shows them anyway.
    for (const cell of Object.keys(forbidden).filter((each) => !view.forbidden[each]))
      marks.push({ cell, shape: forbiddenMark(), note: 'forbidden to Black' });
    board.show({ marks });
  }

  session.watch(() => {
    const isOn =
      byId('threats', HTMLInputElement).checked && !['editor', 'puzzle'].includes(session.activity);
    const view = isOn ? session.view : null;
    show({ 'threat-card': isOn });
    if (view === subject) return;
    subject = view;
    search.stop();
    board.show({ marks: [] });
    const fail = (/** @type {unknown} */ error) => update('threat-list', html('li', {}, sentence(error)));
    if (view) search.run('threats', session.record, (answer) => list(view, answer), fail);
  });
}
