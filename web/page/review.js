// The review of a line: the move that decided it, the other faults, and a graph. Its findings are kept in the tree.

import { Search } from './api.js';
import { button, byId, enable, html, onClick, say, sentence, show, update } from './dom.js';
import { recordTo } from './game.js';
import { graph, plyAt } from './graph.js';
import { FAULTS, counted, isMistake, playedMove, sideName, spokenMove, spokenScore } from './names.js';
import { pathTo } from './tree.js';

/** The value of the position after `ply` moves and any fault of the move played from it; at last, the deciding move.
 * @typedef {{ply: number, score: Score, standing: number, fault?: Notes['fault']} | {deciding: number}} Finding */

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
    const take = (/** @type {Finding} */ finding) => {
      if ('deciding' in finding)
        Object.assign(line[finding.deciding].notes.fault ?? {}, { isDeciding: true });
      else {
        const { ply, score, standing, fault } = finding;
        line[ply].notes.value = { score, standing };
        if (line[ply + 1]) line[ply + 1].notes.fault = fault ?? undefined;
      }
      session.annotated();
    };
    const last = line[line.length - 1];
    const question = { ...recordTo(game, last), given, result: last.notes.ending?.result };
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
    const loser = standing > 0 ? 'o' : 'x';
    const isDoomed = Math.abs(standing) === 1 && line.at(-1)?.notes.ending?.result !== loser;
    const doom = isDoomed ? ` With best play, ${sideName(session.game, loser)} was lost from the start.` : '';
    return `${part}: ${counted(line.filter(isMistake).length, 'mistake')} found${place}.${doom}`;
  }

  /** The reasons give away the answer to Try again, so they show only once the fault is chosen. @param {MoveNode} node */
  function item(node) {
    const [{ game }, { fault }] = [session, node.notes];
    if (!fault) return [];
    const { name, better, score, why, whyBetter, isDeciding } = fault;
    const lead = score.kind === 'estimate' ? 'The engine prefers' : 'Better was';
    const does = whyBetter && `, which ${whyBetter === why ? 'does so too' : whyBetter}`;
    const advice = `${lead} ${spokenMove(game, better)} (${spokenScore(score)})${does ?? ''}.`;
    const isChosen = node.parent === session.node;
    const entry = button(
      { class: isDeciding ? 'deciding' : '', 'aria-current': isChosen },
      () => session.goTo(() => node.parent),
      html('span', { class: 'sign', 'aria-hidden': true }, FAULTS[name].sign),
      isDeciding && html('small', {}, 'The deciding move '),
      html('span', { class: 'what' }, `${node.ply}. ${playedMove(game, node)} ${FAULTS[name].words}. `),
      isChosen && html('span', { class: 'advice' }, why && `It ${why}. `, advice),
    );
    return [html('li', {}, entry)];
  }

  function draw() {
    const { game, node, activity } = session;
    if (work && work.line[0] !== game.root) {
      search.stop();
      work = null;
    }
    const line = subject();
    const mistakes = line.filter(isMistake);
    const deciding = mistakes.filter(({ notes }) => notes.fault?.isDeciding);
    const lesser = line.filter((each) => each.notes.fault && !isMistake(each));
    const isOnLine = line[node.ply] === node;
    enable('review', session.line.length > 1 && activity === 'game');
    say('review-note', work?.status ?? summary(line));
    say('lesser-count', `${counted(lesser.length, 'move')} only shortened a lost game`);
    update('graph', graph(line, isOnLine ? node.ply : null));
    update('faults', ...[...new Set([...deciding, ...mistakes])].flatMap(item));
    update('lesser-faults', ...lesser.flatMap(item));
    show({ 'try-again': !work && mistakes.length > 0, lesser: lesser.length > 0 });
    show({ 'review-card': activity === 'game' && (Boolean(work) || line.some(({ notes }) => notes.value)) });
    const better = activity === 'game' && isOnLine ? line[node.ply + 1]?.notes.fault?.better : undefined;
    board.show({ better });
  }

  onClick({
    review: start,
    'try-again': () => setPuzzles(subject().filter(isMistake)),
    graph: (event) => {
      const { left, width } = byId('graph').getBoundingClientRect();
      const line = subject();
      session.goTo(() => line[plyAt((event.clientX - left) / width, line.length - 1)]);
    },
  });
  session.watch(draw);
}
