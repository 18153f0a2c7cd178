// Live analysis of the position on the board.

import { Search } from './api.js';
import { button, byId, html, say, sentence, showCard } from './dom.js';
import { moveLabel, sideName } from './names.js';

const LISTED_LINES = 3;

/** @type {(session: Session, board: Board) => void} */
export function setUpAnalysis(session, board) {
  const search = new Search();
  let subject = '';
  /** @type {Line[]} */
  let listed = [];
  // The buttons stay as the lines change, so that no click or focus is lost to the next report.
  const buttons = Array.from({ length: LISTED_LINES }, (_, rank) =>
    button({ title: 'Show this line on the board', hidden: '' }, () => session.showLine(listed[rank].moves)),
  );
  byId('lines').append(...buttons.map((each) => html('li', {}, each)));

  /** @param {Line[]} lines */
  function show(lines) {
    board.show({ lines: (listed = lines) });
    for (const [rank, each] of buttons.entries()) {
      each.hidden = rank >= lines.length;
      if (each.hidden) continue;
      const { score, moves } = lines[rank];
      each.replaceChildren(
        html('span', { class: `score ${score.kind}` }, score.text),
        html('span', { class: 'line' }, moves.map((cell) => moveLabel(session.game, cell)).join(' ')),
      );
    }
  }

  async function refresh() {
    const { view, record } = session;
    const isOn = byId('analyse', HTMLInputElement).checked && session.activity === 'game';
    // A hidden tab gives its engine back, and a move is not slowed by the analysis of its position.
    const isWanted = isOn && !document.hidden && !view.result && session.thought !== 'move';
    const wanted = isWanted ? JSON.stringify(record) : '';
    showCard('analysis', isOn);
    const why = view.result ? 'The game is over. Step back to analyse it.' : 'Waiting for the move…';
    if (!isWanted) say('analysis-note', why);
    if (wanted === subject) return;
    subject = wanted;
    search.stop();
    show([]);
    if (!isWanted) return;

    let progress = 'starting';
    const tell = (stop = '…') =>
      say('analysis-note', `For ${sideName(view, view.toMove)}, ${progress}${stop}`);
    const take = (/** @type {{depth: number, lines: Line[]}} */ { depth, lines }) => {
      progress = lines.every((line) => line.score.kind !== 'estimate') ? 'proven' : `depth ${depth}`;
      tell();
      show(lines);
    };
    tell();
    if (await search.run('analysis', record, take, (error) => say('analysis-note', sentence(error))))
      tell('.');
  }

  document.addEventListener('visibilitychange', refresh);
  session.watch(refresh);
}
