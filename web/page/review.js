// The review of a line: a graph of its value, and the moves that changed it. Its findings are kept in the tree.

import { Search } from './api.js';
import { button, byId, enable, html, onClick, say, sentence, show, showCard } from './dom.js';
import { recordTo } from './game.js';
import { graph, plyAt } from './graph.js';
import { FAULTS, counted, isMistake, playedMove, sideName, spokenMove } from './names.js';
import { pathTo } from './tree.js';

/** The value of the position after `ply` moves, and any fault of the move played from it.
 * @typedef {{ply: number, score: Score, standing: number, fault: Fault | null, better: string}} Finding */

/** @type {(session: Session, board: Board, setPuzzles: (mistakes: MoveNode[]) => void) => void} */
export function setUpReview(session, board, setPuzzles) {
  const search = new Search();
  /** @type {{line: MoveNode[], status: string} | null} Running, or failed. */
  let work = null;

  /** The line on the board if it has been reviewed; else the game, whose review stays while moves are tried. */
  const subject = () =>
    work?.line ?? (session.line.at(-1)?.notes.value ? session.line : pathTo(session.game.end));

  async function start() {
    const { game, line } = session;
    if (line.length === 1 || session.activity !== 'game') return;
    work = { line, status: 'Reviewing, from the last move back…' };
    draw();
    byId('review-card').scrollIntoView({ block: 'start' });
    const given = line.filter(({ notes }) => notes.isGiven).length;
    const take = (/** @type {Finding} */ { ply, score, standing, fault, better }) => {
      line[ply].notes.value = { score, standing };
      if (line[ply + 1]) line[ply + 1].notes.fault = fault ? { name: fault, better, score } : undefined;
      session.annotated();
    };
    const question = { ...recordTo(game, line[line.length - 1]), given };
    if (await search.run('review', question, take, (error) => (work = { line, status: sentence(error) })))
      work = null;
    draw();
  }

  /** @param {MoveNode[]} line */
  function summary(line) {
    const done = line.filter(({ notes }, ply) => ply > 0 && notes.value && line[ply - 1].notes.value).length;
    const part = done < line.length - 1 ? `${done} of ${line.length - 1} moves reviewed` : 'Review done';
    const place = line.at(-1) === session.game.end ? '' : ' in this variation';
    const standing = (line.findLast(({ notes }) => notes.isGiven) ?? line[0]).notes.value?.standing ?? 0;
    const loser = sideName(session.game, standing > 0 ? 'o' : 'x');
    const doom = Math.abs(standing) === 1 ? ` With best play, ${loser} was lost from the start.` : '';
    return `${part}: ${counted(line.filter(isMistake).length, 'mistake')} found${place}.${doom}`;
  }

  /** @param {MoveNode} node */
  function item(node) {
    const [{ game }, { fault }] = [session, node.notes];
    if (!fault) return [];
    const { words, sign } = FAULTS[fault.name];
    const better = spokenMove(game, fault.better);
    const advice =
      fault.score.kind === 'estimate'
        ? `The engine prefers ${better} (estimate ${fault.score.text}, not proven).`
        : `Better was ${better} (${fault.score.text}).`;
    const entry = button(
      { id: `fault-${node.ply}`, 'aria-current': String(node.parent === session.node) },
      () => session.goTo(() => node.parent),
      html('span', { class: 'sign', 'aria-hidden': 'true' }, sign),
      html('strong', {}, `Move ${node.ply}: ${playedMove(game, node)} ${words}. `),
      html('span', { class: 'advice' }, advice),
    );
    return [html('li', { class: isMistake(node) ? '' : 'minor' }, entry)];
  }

  function draw() {
    const { game, node, activity } = session;
    if (work && work.line[0] !== game.root) {
      search.stop();
      work = null;
    }
    const line = subject();
    const items = [...line.filter(isMistake), ...line.filter((each) => !isMistake(each))].flatMap(item);
    const isOnLine = line[node.ply] === node;
    enable('review', session.line.length > 1 && activity === 'game');
    showCard('review-card', activity === 'game' && (Boolean(work) || line.some(({ notes }) => notes.value)));
    say('review-note', work?.status ?? summary(line));
    byId('graph').replaceChildren(graph(game, line, isOnLine ? node.ply : null));
    show({ 'try-again': !work && items.length > 0 });
    const focused = byId('faults').querySelector(':focus')?.id;
    byId('faults').replaceChildren(...items);
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    const better = activity === 'game' && isOnLine ? line[node.ply + 1]?.notes.fault?.better : undefined;
    board.show({ better });
  }

  onClick({
    review: start,
    'try-again': () => setPuzzles(subject().filter(({ notes }) => notes.fault)),
    graph: (event) => {
      const { left, width } = byId('graph').getBoundingClientRect();
      const line = subject();
      session.goTo(() => line[plyAt((event.clientX - left) / width, line.length - 1)]);
    },
  });
  session.watch(draw);
}
