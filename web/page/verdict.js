// Who is winning, in words and as the bar beside the board.

import { byId, say } from './dom.js';
import { SIDES, briefScore, other, sideName } from './names.js';

/** @typedef {{words: string, share?: number, labels?: Partial<Record<Side, string>>}} Verdict `share` is X's, in per cent. */

/** A smaller part of the bar would cut its number off. */
const LEAST_LABELLED_SHARE = 5;

/** @type {(view: View, score: Score | undefined) => Verdict | null} */
function verdictOf(view, score) {
  const { result, toMove } = view;
  /** @type {(side: Side, words: string, label: string) => Verdict} */
  const won = (side, words, label) => ({
    words: `${sideName(view, side)} ${words}`,
    share: side === 'x' ? 100 : 0,
    labels: { [side]: label },
  });
  if (result && result !== 'draw') return won(result, 'has won', '✓');
  if (result || score?.kind === 'draw') return { words: 'Draw', share: 50, labels: { x: '=', o: '=' } };
  if (!score) return null;
  if (score.kind !== 'estimate') {
    const winner = score.kind === 'win' ? toMove : other(toMove);
    return won(winner, score.text.replace('loses', 'wins'), briefScore({ ...score, kind: 'win' }));
  }
  // Reviews were once saved without chances.
  if (score.chance === undefined) return { words: `${sideName(view, toMove)} ${score.text}` };
  const share = toMove === 'x' ? score.chance : 100 - score.chance;
  const lead = `${sideName(view, share > 50 ? 'x' : 'o')} ${Math.max(share, 100 - share)}%`;
  const label = (/** @type {number} */ part) => (part < LEAST_LABELLED_SHARE ? '' : `${part}`);
  const labels = { x: label(share), o: label(100 - share) };
  return { words: share === 50 ? 'Level, 50%' : lead, share, labels };
}

/**
 * While a search has yet to report, the bar stays where it was, so that it glides from one verdict to the next.
 * @type {(view: View, score: Score | undefined, isAnalysing: boolean) => void} The score is for the side to move.
 */
export function showVerdict(view, score, isAnalysing) {
  const verdict = isAnalysing || score ? verdictOf(view, score) : null;
  const gauge = byId('gauge');
  say('verdict-words', verdict?.words ?? (isAnalysing ? '…' : 'Analyse'));
  gauge.ariaLabel = verdict?.words ?? 'No verdict';
  gauge.classList.toggle('idle', !isAnalysing && verdict?.share === undefined);
  if (verdict?.share !== undefined) gauge.style.setProperty('--share', `${verdict.share}%`);
  for (const side of SIDES) say(`gauge-${side}`, verdict?.labels?.[side] ?? '');
}
