// Live analysis of the position on the board: the verdict, the best lines, and each move's value.

import { Search } from './api.js';
import { byId, enable, html, onClick, say, sentence, show, update } from './dom.js';
import { lineItem } from './lines.js';
import { sideName } from './names.js';
import { showVerdict } from './verdict.js';

const LISTED_LINES = 3;

/** @type {(session: Session, board: Board) => void} */
export function setUpAnalysis(session, board) {
  const search = new Search();
  const isOn = () => byId('analyse', HTMLInputElement).checked && session.activity === 'game';
  /** The position in which the fifth moves are offered. */
  const beforeOffers = () => session.line[session.view.fifthMoveAfter ?? -1];
  const hasFifthMoves = () =>
    session.activity === 'game' && Boolean(session.view.openingName && beforeOffers());
  let subject = '';
  /** @type {Line[]} */
  let lines = [];
  let progress = '';
  /** Whether the lines are Renju's fifth moves, of which all are listed. */
  let areOffers = false;

  function note() {
    const { view, node, activity } = session;
    if (activity !== 'game') return activity === 'editor' ? '' : 'Not while you solve';
    if (view.result) return 'The game is over';
    if (!isOn()) return node.notes.value ? 'From the review' : 'Who is winning, and how';
    return subject ? progress : 'Waiting for the move…';
  }

  /** @type {(line: Line, index: number) => HTMLElement} */
  function offerItem(line, index) {
    const { view, node, game } = session;
    const isPlayed = node !== game.end && node.children[0]?.cell === line.moves[0];
    const offers = view.opening?.offers ?? game.root.notes.markup?.offers;
    const fate = isPlayed ? 'played' : offers?.includes(line.moves[0]) && 'offered';
    return lineItem(
      session,
      line,
      html('small', { class: 'rank' }, `${index + 1}`),
      fate && html('small', { class: 'fate' }, fate),
    );
  }

  function draw() {
    const { node, activity, pointed } = session;
    const reviewed = activity === 'game' ? node.notes.value?.score : undefined;
    showVerdict(board.view, lines[0]?.score ?? reviewed, isOn());
    say('analysis-note', note());
    show({ lines: isOn() });
    board.show({ lines });
    // A line stands still while it is pointed at.
    const listed = areOffers
      ? lines.map(offerItem)
      : lines.slice(0, LISTED_LINES).map((line) => lineItem(session, line));
    if (!pointed) update('lines', ...listed);
  }

  async function analyse() {
    const { view, record } = session;
    const tell = (/** @type {string} */ words) => {
      progress = words;
      draw();
    };
    const take = (/** @type {{depth: number, lines: Line[], areOffers?: boolean}} */ report) => {
      [lines, areOffers] = [report.lines, Boolean(report.areOffers)];
      const isProven = lines.every(({ score }) => score.kind !== 'estimate');
      tell(
        `${areOffers ? 'Fifth moves' : `For ${sideName(view, view.toMove)}`}, ${isProven ? 'proven' : `depth ${report.depth}`}…`,
      );
    };
    progress = 'Starting…';
    if (await search.run('analysis', record, take, (error) => tell(sentence(error))))
      tell(progress.replace('…', ''));
  }

  function refresh() {
    // A hidden tab gives its engine back, and a move is not slowed by the analysis of its position.
    const isWanted = isOn() && !document.hidden && !session.view.result && session.thought !== 'move';
    const wanted = isWanted ? JSON.stringify(session.record) : '';
    if (wanted !== subject) {
      [subject, lines, session.pointed] = [wanted, [], null];
      search.stop();
      if (isWanted) analyse();
    }
    show({ fifth: Boolean(session.view.fifthMoveAfter) });
    enable('fifth', hasFifthMoves());
    draw();
  }

  onClick({
    fifth: async () => {
      if (!hasFifthMoves()) return;
      await session.goTo(beforeOffers);
      if (!isOn()) byId('analyse').click();
      byId('lines').scrollIntoView({ block: 'start' });
    },
  });
  document.addEventListener('visibilitychange', refresh);
  session.watch(refresh);
}
