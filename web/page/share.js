// A game going out, as a link or as text.

/** @import { Session } from './session.js' */

import { byId, download, html, say, sentence } from './dom.js';
import { toSgf } from './game.js';
import { linkTo } from './link.js';

/** @type {Record<string, string | undefined>} */
const NOTATIONS = {
  sgf: 'SGF: the whole game, with variations',
  protocol: 'Protocol commands, up to here',
  pons: 'Columns from 1 (Pons), up to here',
  digits: 'Columns from 0, up to here',
  pos: 'Cells (pos), up to here',
  psq: 'Piskvork file (.psq), up to here',
  fen: 'This board only (FEN)',
};

/** @param {Session} session */
export function setUpSharing(session) {
  const link = byId('link', HTMLInputElement);
  const notation = byId('export-notation', HTMLSelectElement);
  const text = byId('export-text', HTMLTextAreaElement);
  const note = byId('share-note');
  /** @type {Record<string, string>} By notation. */
  let texts = {};

  /** @param {HTMLInputElement | HTMLTextAreaElement} field */
  async function copy(field) {
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      say(note, 'Copied.');
    } catch {
      say(note, 'The browser would not copy it. It is selected: press Ctrl+C.');
    }
  }

  const showText = () => (text.value = texts[notation.value]);
  byId('share').onclick = async () => {
    const { game, view } = session;
    link.value = linkTo(game);
    say(note, '');
    texts = Object.fromEntries(view.exports.map((each) => [each.notation, each.text]));
    texts.sgf = await toSgf([game]).catch((error) => {
      say(note, sentence(error));
      return '';
    });
    const names = Object.keys(NOTATIONS).filter((name) => texts[name]);
    notation.replaceChildren(...names.map((value) => html('option', { value }, NOTATIONS[value] ?? value)));
    showText();
    byId('share-dialog', HTMLDialogElement).showModal();
  };
  notation.onchange = showText;
  byId('copy-link').onclick = () => copy(link);
  byId('copy-text').onclick = () => copy(text);
  byId('download').onclick = () => {
    const extension = ['psq', 'sgf'].includes(notation.value) ? notation.value : 'txt';
    download(`${session.game.rules.family}.${extension}`, `${text.value.trimEnd()}\n`);
  };
}
