// The review of a game: a graph of its value, and the moves that changed it.

/** @import { Fault, Finding, View } from './types.js' */
/** @import { Board } from './board.js' */
/** @import { MoveList } from './moves.js' */
/** @import { Session } from './session.js' */

import { follow } from './api.js';
import { byId, html, refill, say, sentence, svg } from './dom.js';
import { sideAfter, sideName, spokenMove } from './names.js';

/** @type {Record<Fault, {words: string, sign: string}>} */
const FAULTS = {
  'threw-win': { words: 'threw away the win', sign: '??' },
  'threw-draw': { words: 'threw away the draw', sign: '??' },
  'allowed-win': { words: 'loses by force', sign: '?' },
  'missed-win': { words: 'missed a forced win', sign: '?' },
  forbidden: { words: 'is forbidden', sign: '??' },
  'hastens-loss': { words: 'hastens the loss', sign: '?!' },
  doubtful: { words: 'looks like a mistake', sign: '?!' },
};
const GRAPH = { width: 320, height: 110, padding: 8 };

export class Review {
  #session;
  #board;
  #moveList;
  /** @type {Finding[]} In the order of play. */
  #findings = [];
  /** The record under review, as JSON. */
  #subject = '';
  #search = new AbortController();

  /**
   * @param {Session} session
   * @param {Board} board
   * @param {MoveList} moveList
   */
  constructor(session, board, moveList) {
    this.#session = session;
    this.#board = board;
    this.#moveList = moveList;
    byId('review').onclick = () => this.start();
    byId('graph').onclick = (event) => {
      const { left, width } = byId('graph').getBoundingClientRect();
      const share =
        (((event.clientX - left) / width) * GRAPH.width - GRAPH.padding) / (GRAPH.width - 2 * GRAPH.padding);
      session.goTo(() => Math.round(Math.min(1, Math.max(0, share)) * session.view.steps.length));
    };
    session.watch(() => {
      if (this.#subject && this.#subject !== JSON.stringify(session.state.record)) this.#reset('');
      this.#draw();
    });
  }

  async start() {
    const { record } = this.#session.state;
    if (record.moves.length === 0) return;
    this.#reset(JSON.stringify(record));
    const [{ signal }, note] = [this.#search, byId('review-note')];
    say(note, 'Reviewing, from the last move back…');
    this.#draw();
    byId('review-card').scrollIntoView({ block: 'nearest' });
    try {
      await follow('review', { record }, signal, (/** @type {Finding} */ finding) => {
        this.#findings.unshift(finding);
        this.#draw();
      });
      const count = this.#findings.filter((finding) => finding.fault).length;
      say(note, `Review done: ${count || 'no'} ${count === 1 ? 'mistake' : 'mistakes'} found.`);
    } catch (error) {
      if (!signal.aborted) say(note, sentence(error));
    }
  }

  /** @param {string} subject */
  #reset(subject) {
    this.#search.abort();
    this.#search = new AbortController();
    this.#findings = [];
    this.#subject = subject;
  }

  #draw() {
    const { view } = this.#session;
    const faults = this.#findings.flatMap(({ fault, ...finding }) =>
      fault ? [{ ...finding, ...FAULTS[fault] }] : [],
    );
    byId('review', HTMLButtonElement).disabled = view.steps.length === 0;
    byId('review-card').hidden = !this.#subject;
    byId('graph').replaceChildren(graph(view, this.#findings));
    this.#board.showBetter(faults.find(({ ply }) => ply === view.ply)?.better?.cell ?? null);
    this.#moveList.showSigns(new Map(faults.map((fault) => [fault.ply + 1, fault])));

    const items = faults.map(({ ply, words, sign, better, score }) => {
      const played = `${sideName(view, sideAfter(view, ply))}’s ${spokenMove(view, view.steps[ply].label)}`;
      const alternative = spokenMove(view, better?.label ?? '');
      const advice =
        score.kind === 'estimate'
          ? `The engine prefers ${alternative} (estimate ${score.text}, not proven).`
          : `Better was ${alternative} (${score.text}).`;
      const button = html(
        'button',
        { type: 'button', 'data-ply': ply, 'aria-current': String(ply === view.ply) },
        html('span', { class: 'sign', 'aria-hidden': 'true' }, sign),
        html('strong', {}, `Move ${ply + 1}: ${played} ${words}. `),
        html('span', {}, advice),
      );
      button.onclick = () => this.#session.goTo(() => ply);
      return html('li', {}, button);
    });
    refill(byId('faults'), items);
  }
}

/**
 * The first player's standing, upwards. Solid lines join proven values, and dashed ones estimates.
 * @param {View} view
 * @param {Finding[]} findings
 */
function graph(view, findings) {
  const { width, height, padding } = GRAPH;
  const x = (/** @type {number} */ ply) =>
    padding + (ply / Math.max(1, view.steps.length)) * (width - 2 * padding);
  const y = (/** @type {number} */ standing) => height / 2 - standing * (height / 2 - 2.5 * padding);
  const point = (/** @type {Finding} */ { ply, standing }) => `${x(ply)},${y(standing)}`;
  const outline = [
    `${x(findings[0]?.ply ?? 0)},${y(0)}`,
    ...findings.map(point),
    `${x(view.steps.length)},${y(0)}`,
  ];
  const steps = findings.slice(1).map((after, index) => ({ before: findings[index], after }));
  const segments = steps.map(({ before, after }) => {
    const isProven = before.score.kind !== 'estimate' && after.score.kind !== 'estimate';
    return svg('path', { class: isProven ? 'proven' : 'estimated', d: `M${point(before)}L${point(after)}` });
  });
  const faults = steps
    .filter(({ before }) => before.fault)
    .map(({ after }) => svg('circle', { class: 'fault', cx: x(after.ply), cy: y(after.standing), r: 4 }));
  return svg(
    'svg',
    { viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': 'The value of the game, move by move' },
    svg('polygon', { class: 'area', points: outline.join(' ') }),
    svg('path', { class: 'axis', d: `M0 ${y(0)}H${width}` }),
    svg('path', { class: 'cursor', d: `M${x(view.ply)} 0V${height}` }),
    svg('text', { x: padding, y: 13 }, `${sideName(view, 'x')} wins`),
    svg('text', { x: padding, y: height - 6 }, `${sideName(view, 'o')} wins`),
    ...segments,
    ...faults,
  );
}
