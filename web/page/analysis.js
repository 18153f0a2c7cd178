// Live analysis of the position on the board.

/** @import { Line } from './types.js' */
/** @import { Board } from './board.js' */
/** @import { Session } from './session.js' */

import { follow } from './api.js';
import { byId, html, say, sentence } from './dom.js';
import { sideName } from './names.js';

const LISTED_LINES = 3;

/**
 * @param {Session} session
 * @param {Board} board
 */
export function setUpAnalysis(session, board) {
  const toggle = byId('analyse', HTMLInputElement);
  const note = byId('analysis-note');
  let search = new AbortController();
  let subject = '';

  /** @param {Line[]} lines */
  function show(lines) {
    board.showLines(lines);
    const item = (/** @type {Line} */ { score, moves }) =>
      html(
        'li',
        {},
        html('span', { class: `score ${score.kind}` }, score.text),
        html('span', { class: 'line' }, moves.map((step) => step.label).join(' ')),
      );
    byId('lines').replaceChildren(...lines.slice(0, LISTED_LINES).map(item));
  }

  async function refresh() {
    // A hidden tab gives its engine back, and a move is not slowed by the analysis of its position.
    const isWanted = toggle.checked && !document.hidden && !session.view.result && session.thought !== 'move';
    const record = session.shown;
    const wanted = isWanted ? JSON.stringify(record) : '';
    byId('analysis').hidden = !toggle.checked;
    if (!isWanted)
      say(note, session.view.result ? 'The game is over. Step back to analyse it.' : 'Waiting for the move…');
    if (wanted === subject) return;
    subject = wanted;
    search.abort();
    show([]);
    if (!isWanted) return;

    const { signal } = (search = new AbortController());
    const whose = `For ${sideName(session.view, session.view.toMove)}`;
    let progress = 'starting';
    say(note, `${whose}, ${progress}…`);
    try {
      await follow(
        'analysis',
        { record },
        signal,
        (/** @type {{depth: number, lines: Line[]}} */ { depth, lines }) => {
          progress = lines.every((line) => line.score.kind !== 'estimate') ? 'proven' : `depth ${depth}`;
          say(note, `${whose}, ${progress}…`);
          show(lines);
        },
      );
      say(note, `${whose}, ${progress}.`);
    } catch (error) {
      if (!signal.aborted) say(note, sentence(error));
    }
  }

  toggle.onchange = refresh;
  document.addEventListener('visibilitychange', refresh);
  session.watch(refresh);
}
