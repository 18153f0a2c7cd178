// "Try again": each mistake of a review, set as a puzzle. Any move that keeps the value solves it.

import { Search } from './api.js';
import { byId, onClick, say, sentence, show, showCard, toast } from './dom.js';
import { FAULTS, playedMove, sideAfter, spokenMove, spokenScore } from './names.js';

const GOALS = {
  win: 'Find a move that wins.',
  draw: 'Find a move that holds the draw.',
  loss: 'Find the longest defence.',
  estimate: 'Find a better move.',
};

/** @type {(session: Session, board: Board) => (mistakes: MoveNode[]) => void} Gives the way to start a series. */
export function setUpPuzzles(session, board) {
  const search = new Search();
  /** @type {MoveNode[]} */
  let mistakes = [];
  let [index, solved] = [0, 0];
  /** @type {Notes['fault']} That of the puzzle which waits for its answer. */
  let fault;

  /** @type {(tone: string, text: string) => void} */
  function tell(tone, text) {
    byId('puzzle-verdict').className = tone;
    say('puzzle-verdict', text);
    show({ 'puzzle-reveal': fault });
    say('puzzle-next', fault ? 'Skip' : index + 1 === mistakes.length ? 'Finish' : 'Next');
    byId('puzzle-next').classList.toggle('primary', !fault);
    byId('puzzle').scrollIntoView({ block: 'nearest' });
  }

  function stop() {
    toast(`You solved ${solved} of ${mistakes.length}.`);
    session.turnTo('game');
  }

  /** @param {number} next */
  async function set(next) {
    const mistake = mistakes[next];
    search.stop();
    [index, fault] = [next, undefined];
    if (!mistake?.notes.fault) return stop();
    await session.goTo(() => mistake.parent);
    fault = mistake.notes.fault;
    say('puzzle-count', `${index + 1} of ${mistakes.length}`);
    const played = playedMove(session.game, mistake);
    say('puzzle-task', `${played} ${FAULTS[fault.name].words}. ${GOALS[fault.score.kind]}`);
    tell('', '');
  }

  /** Shows the answer, as a variation. @type {(words: string, cell: string, score: Score) => void} */
  function close(words, cell, score) {
    search.stop();
    fault = undefined;
    session.addLine([cell], 1);
    tell('right', `${words} ${spokenMove(session.game, cell)} (${spokenScore(score)}).`);
    byId('puzzle-next').focus({ preventScroll: true });
  }

  board.onPuzzleMove = (cell) => {
    if (!fault) return;
    const [{ game, record }, before] = [session, fault.score];
    const move = spokenMove(game, cell);
    const judge = (/** @type {{score: Score, fault?: Fault}} */ verdict) => {
      if (verdict.fault === 'missed_win')
        return tell('wrong', `The engine finds no win after ${move}. Try another.`);
      if (verdict.fault) return tell('wrong', `Not ${move} (${spokenScore(verdict.score)}). Try another.`);
      solved++;
      close('Right:', cell, verdict.score);
    };
    search.stop();
    if (cell === mistakes[index].cell) return tell('wrong', 'That is the move of the game. Try another.');
    if (cell === fault.better) return judge({ score: before });
    tell('', `Checking ${move}…`);
    const question = { ...record, moves: [...record.moves, cell], opening: null, before };
    search.run('attempt', question, judge, (error) => tell('wrong', sentence(error)));
  };

  onClick({
    'puzzle-next': () => set(index + 1),
    'puzzle-stop': stop,
    'puzzle-reveal': () => fault && close('The engine plays', fault.better, fault.score),
  });
  session.watch(() => {
    if (session.activity !== 'puzzle') search.stop();
    else if (fault && session.node !== mistakes[index].parent) stop();
    showCard('puzzle', session.activity === 'puzzle');
  });

  return (all) => {
    const { game } = session;
    const own = all.filter(({ ply }) => game.seats[sideAfter(game, ply - 1)] === 'human');
    [mistakes, solved, fault] = [own.length > 0 ? own : all, 0, undefined];
    session.turnTo('puzzle');
    set(0);
    board.welcome();
  };
}
