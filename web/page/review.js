// The review of a line: a graph of its value, and the moves that changed it. Its findings are kept in the tree.

/** @import { Finding, MoveNode } from './types.js' */
/** @import { Board } from './board.js' */
/** @import { Puzzles } from './puzzles.js' */
/** @import { Session } from './session.js' */

import { follow } from './api.js';
import { byId, enable, html, refill, say, sentence, showCard } from './dom.js';
import { mainLine, recordTo } from './game.js';
import { graph, plyAt } from './graph.js';
import { FAULTS, counted, sideAfter, sideName, spokenMove } from './names.js';

/** @type {(session: Session, board: Board, puzzles: Puzzles) => void} */
export function setUpReview(session, board, puzzles) {
  /** @type {{line: MoveNode[], search: AbortController, problem: string} | null} Running, or failed. */
  let work = null;

  /** The line on the board if it has been reviewed; else the main line, whose review stays while moves are tried. */
  function subject() {
    const { line } = session;
    return work?.line ?? (line.at(-1)?.notes.value ? line : mainLine(session.game));
  }

  async function start() {
    const { game, line } = session;
    if (line.length === 1 || session.activity !== 'game') return;
    work?.search.abort();
    const mine = (work = { line, search: new AbortController(), problem: '' });
    draw();
    byId('review-card').scrollIntoView({ block: 'start' });
    const record = recordTo(game, line[line.length - 1]);
    const opening = line.filter(({ notes }) => notes.isGiven).length;
    try {
      await follow('review', { record, opening }, mine.search.signal, (/** @type {Finding} */ finding) => {
        const { ply, score, standing, fault, better } = finding;
        line[ply].notes.value = { score, standing };
        if (line[ply + 1])
          line[ply + 1].notes.fault = fault && better ? { name: fault, better, score } : undefined;
        session.annotated();
      });
      work = null;
    } catch (error) {
      mine.problem = sentence(error);
    }
    draw();
  }

  /** @type {(line: MoveNode[], faults: number) => string} */
  function summary(line, faults) {
    if (work) return work.problem || 'Reviewing, from the last move back…';
    const done = line.filter(({ notes }, ply) => ply > 0 && notes.value && line[ply - 1].notes.value).length;
    const part = done < line.length - 1 ? `${done} of ${line.length - 1} moves reviewed` : 'Review done';
    const place = line.at(-1) === mainLine(session.game).at(-1) ? '' : ' in this variation';
    return `${part}: ${counted(faults, 'mistake')} found${place}.`;
  }

  /** @param {MoveNode} node */
  function item({ ply, cell, parent, notes: { fault } }) {
    if (!fault) return [];
    const { game } = session;
    const { words, sign } = FAULTS[fault.name];
    const played = `${sideName(game, sideAfter(game, ply - 1))}’s ${spokenMove(game, cell)}`;
    const better = spokenMove(game, fault.better.cell);
    const advice =
      fault.score.kind === 'estimate'
        ? `The engine prefers ${better} (estimate ${fault.score.text}, not proven).`
        : `Better was ${better} (${fault.score.text}).`;
    const button = html(
      'button',
      { type: 'button', 'data-ply': ply, 'aria-current': String(parent === session.node) },
      html('span', { class: 'sign', 'aria-hidden': 'true' }, sign),
      html('strong', {}, `Move ${ply}: ${played} ${words}. `),
      html('span', {}, advice),
    );
    button.onclick = () => session.goTo(() => parent);
    return [html('li', {}, button)];
  }

  function draw() {
    const { game, node, activity } = session;
    if (work && work.line[0] !== game.root) {
      work.search.abort();
      work = null;
    }
    const line = subject();
    const items = line.flatMap(item);
    const isOnLine = line[node.ply] === node;
    enable('review', session.line.length > 1 && activity === 'game');
    showCard('review-card', activity === 'game' && (Boolean(work) || line.some(({ notes }) => notes.value)));
    say(byId('review-note'), summary(line, items.length));
    byId('graph').replaceChildren(graph(game, line, isOnLine ? node.ply : null));
    byId('try-again').hidden = Boolean(work) || items.length === 0;
    refill(byId('faults'), items);
    board.showBetter(
      (activity === 'game' && isOnLine && line[node.ply + 1]?.notes.fault?.better.cell) || null,
    );
  }

  byId('review').onclick = start;
  byId('try-again').onclick = () => puzzles.start(subject().filter(({ notes }) => notes.fault));
  byId('graph').onclick = (event) => {
    const { left, width } = byId('graph').getBoundingClientRect();
    const line = subject();
    session.goTo(() => line[plyAt((event.clientX - left) / width, line.length - 1)]);
  };
  session.watch(draw);
}
