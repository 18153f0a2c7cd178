// Live analysis of the position on the board.

/** @import { Line } from './types.js' */
/** @import { Board } from './board.js' */
/** @import { Preview } from './preview.js' */
/** @import { Session } from './session.js' */

import { follow } from './api.js';
import { byId, html, say, sentence, showCard } from './dom.js';
import { sideName } from './names.js';

const LISTED_LINES = 3;

/** @type {(session: Session, board: Board, preview: Preview) => void} */
export function setUpAnalysis(session, board, preview) {
  const toggle = byId('analyse', HTMLInputElement);
  const note = byId('analysis-note');
  let search = new AbortController();
  let subject = '';

  /** @type {Line[]} */
  let listed = [];
  // The buttons stay as the lines change, so that no click or focus is lost to the next report.
  const buttons = Array.from({ length: LISTED_LINES }, (_, rank) => {
    const button = html('button', { type: 'button', title: 'Show this line on the board' });
    button.onclick = () => preview.open(listed[rank]);
    byId('lines').append(html('li', { hidden: '' }, button));
    return button;
  });

  /** @param {Line[]} lines */
  function show(lines) {
    board.showScores((listed = lines));
    for (const [rank, button] of buttons.entries()) {
      button.parentElement?.toggleAttribute('hidden', rank >= lines.length);
      if (rank >= lines.length) continue;
      const { score, moves } = lines[rank];
      button.replaceChildren(
        html('span', { class: `score ${score.kind}` }, score.text),
        html('span', { class: 'line' }, moves.map((step) => step.label).join(' ')),
      );
    }
  }

  async function refresh() {
    // A hidden tab gives its engine back, and a move is not slowed by the analysis of its position.
    const isOn = toggle.checked && session.activity === 'game';
    const isWanted = isOn && !document.hidden && !session.view.result && session.thought !== 'move';
    const record = session.shown;
    const wanted = isWanted ? JSON.stringify(record) : '';
    showCard('analysis', isOn);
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
