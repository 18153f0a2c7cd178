// "Find a forced win": the solution by threats, and the answer to any defence that the person tries.

/** @import { Line, MoveNode, Side } from './types.js' */
/** @import { Preview } from './preview.js' */
/** @import { Session } from './session.js' */

import { follow } from './api.js';
import { byId, enable, say, sentence, showCard } from './dom.js';
import { other, sideName } from './names.js';
import { pathTo } from './tree.js';

/** @typedef {{line: Line, by: 'vcf' | 'vct'} | {line?: undefined, isRuledOut: boolean}} Answer */

const METHODS = { vcf: 'by fours (VCF)', vct: 'by threats (VCT)' };

/** @type {(session: Session, preview: Preview) => void} */
export function setUpForcedWin(session, preview) {
  const note = byId('win-note');
  /** @type {{from: MoveNode, attacker: Side} | null} */
  let hunt = null;
  /** @type {MoveNode | null} The position that the card speaks of. */
  let subject = null;
  /** @type {Line | null} */
  let solution = null;
  let search = new AbortController();
  /** @type {WeakMap<MoveNode, string>} What is said of each of the attacker's moves. */
  const remarks = new WeakMap();

  /** @param {Line} line */
  async function attack({ moves, score }) {
    const from = session.node;
    const name = sideName(session.view, session.view.toMove);
    search.abort();
    await session.addLine(from, [moves[0].cell], 1);
    if (session.node.parent !== from) return;
    remarks.set(session.node, `${name} ${score.text}, counting ${moves[0].label}.`);
    subject = null;
    refresh();
  }

  /** @param {boolean} isAnswerToDefence */
  async function seek(isAnswerToDefence) {
    const { signal } = (search = new AbortController());
    const name = sideName(session.view, session.view.toMove);
    say(note, `Looking for a forced win for ${name}…`);
    try {
      await follow('win', { record: session.shown }, signal, (/** @type {Answer} */ answer) => {
        if (signal.aborted) return;
        if (!answer.line) {
          const verdict = answer.isRuledOut
            ? `${name} has no win by fours and threats here.`
            : `No forced win for ${name} was found in the time. There may still be one.`;
          return say(note, verdict);
        }
        if (isAnswerToDefence) return attack(answer.line);
        // A shorter win takes the place of the first, unless the person is stepping through that.
        if (!solution || (preview.caption && !preview.canStep(1))) preview.open(answer.line);
        solution = answer.line;
        say(
          note,
          `${name} ${solution.score.text} ${METHODS[answer.by]}: ${solution.moves.map(({ label }) => label).join(' ')}.`,
        );
        for (const id of ['win-show', 'win-defend']) byId(id).hidden = false;
      });
    } catch (error) {
      if (!signal.aborted) say(note, sentence(error));
    }
  }

  function refresh() {
    const { node, view, activity } = session;
    byId('find-win').hidden = !view.hasThreatSolver;
    enable('find-win', !view.result);
    if (activity !== 'forced-win') hunt = null;
    if (hunt && pathTo(node)[hunt.from.ply] !== hunt.from) return session.turnTo('game');
    showCard('win-card', Boolean(hunt));
    if (subject === (hunt && node)) return;
    const isNewDefence = node.parent === subject && node.children.length === 0 && node.notes.by === 'human';
    [subject, solution] = [hunt && node, null];
    search.abort();
    for (const id of ['win-show', 'win-defend']) byId(id).hidden = true;
    if (!hunt) return;
    const invitation = `Play any defence for ${sideName(view, other(hunt.attacker))}.`;
    if (view.result) say(note, 'The game is over. Step back to try another defence.');
    else if (view.toMove === hunt.attacker) seek(isNewDefence);
    else say(note, `${remarks.get(node) ?? ''} ${invitation}`);
  }

  byId('find-win').onclick = () => {
    if (session.view.result || !session.view.hasThreatSolver || session.activity === 'editor') return;
    [hunt, subject] = [{ from: session.node, attacker: session.view.toMove }, null];
    session.turnTo('forced-win');
  };
  byId('win-show').onclick = () => solution && preview.open(solution);
  byId('win-defend').onclick = () => solution && attack(solution);
  byId('win-done').onclick = () => {
    preview.close();
    session.turnTo('game');
  };
  session.watch(refresh);
}
