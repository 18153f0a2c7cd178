// "Find a forced win": the solution by threats, and the answer to any defence that the person tries.

import { Search } from './api.js';
import { enable, onClick, say, sentence, show, showCard, update } from './dom.js';
import { lineItem } from './lines.js';
import { other, sideName } from './names.js';
import { pathTo } from './tree.js';

/** @typedef {{line?: Line, by: 'vcf' | 'vct', isRuledOut: boolean}} Answer */

const METHODS = { vcf: 'by fours (VCF)', vct: 'by threats (VCT)' };

/** @param {Session} session */
export function setUpForcedWin(session) {
  const search = new Search();
  /** @type {{from: MoveNode, attacker: Side} | null} */
  let hunt = null;
  /** @type {MoveNode | null} The position that the card speaks of. */
  let subject = null;
  /** @type {Line | null} */
  let solution = null;
  /** @type {WeakMap<MoveNode, Line>} By a position of the attacker's, the win that was begun from it. */
  const wins = new WeakMap();

  function drawSolution() {
    show({ 'win-defend': solution });
    update('win-line', solution && lineItem(session, solution));
  }

  /** @param {Line} line */
  function attack(line) {
    search.stop();
    wins.set(session.node, line);
    session.addLine(line.moves.slice(0, 1), 1);
  }

  /** @type {(take: (line: Line, by: Answer['by']) => void) => Promise<boolean>} Each win is shorter than the last. */
  function seek(take) {
    const name = sideName(session.view, session.view.toMove);
    const hear = (/** @type {Answer} */ { line, by, isRuledOut }) => {
      if (line) take(line, by);
      else if (isRuledOut) say('win-note', `${name} has no win by fours and threats here.`);
      else say('win-note', `No forced win for ${name} was found in the time. There may still be one.`);
    };
    say('win-note', `Looking for a forced win for ${name}…`);
    return search.run('win', session.record, hear, (error) => say('win-note', sentence(error)));
  }

  /** @param {boolean} isShown */
  const solve = (isShown) =>
    seek((line, by) => {
      const { view, preview } = session;
      // A shorter win takes the place of the first, unless the person is stepping through that.
      if (solution ? preview?.count === solution.moves.length : isShown) session.showLine(line.moves);
      solution = line;
      const name = sideName(view, view.toMove);
      say('win-note', `${name} ${line.score.text} ${METHODS[by]}.`);
      drawSolution();
    });

  /** Keeps to the solution if the defence does. Otherwise it waits for a win that brings the count down. */
  async function answer() {
    const { cell, parent } = session.node;
    const earlier = parent?.parent && wins.get(parent.parent);
    const left = earlier ? earlier.score.moves - 1 : Infinity;
    if (earlier && earlier.moves[0] === parent.cell && earlier.moves[1] === cell && earlier.moves[2]) {
      const score = { ...earlier.score, moves: left, text: `wins within ${left}` };
      return attack({ score, moves: earlier.moves.slice(2) });
    }
    /** @type {Line[]} */
    const longer = [];
    const isDone = await seek((line) => (line.score.moves <= left ? attack(line) : longer.unshift(line)));
    if (isDone && longer[0]) attack(longer[0]);
  }

  function refresh(isShown = false) {
    const { node, view, activity } = session;
    show({ 'find-win': view.hasThreatSolver });
    enable('find-win', !view.result);
    if (activity !== 'forced-win') hunt = null;
    if (hunt && pathTo(node)[hunt.from.ply] !== hunt.from) return session.turnTo('game');
    showCard('win-card', Boolean(hunt));
    if (subject === (hunt && node)) return drawSolution();
    [subject, solution] = [hunt && node, null];
    search.stop();
    drawSolution();
    if (!hunt) return;
    if (view.result) return say('win-note', 'The game is over. Step back to try another defence.');
    if (view.toMove === hunt.attacker) return session.isAnswerDue ? answer() : solve(isShown);
    const win = node.parent && wins.get(node.parent);
    const count = `${sideName(view, hunt.attacker)} ${win?.score.text}, counting ${node.cell}. `;
    const invitation = `Play any defence for ${sideName(view, other(hunt.attacker))}.`;
    say('win-note', (win?.moves[0] === node.cell ? count : '') + invitation);
  }

  onClick({
    'find-win': () => {
      const { node, view, activity } = session;
      if (view.result || !view.hasThreatSolver || activity === 'editor') return;
      [hunt, subject] = [{ from: node, attacker: view.toMove }, node];
      session.turnTo('forced-win');
      subject = null;
      refresh(true);
    },
    'win-defend': () => solution && attack(solution),
    'win-done': () => session.turnTo('game'),
  });
  session.watch(refresh);
}
