// A game going out, as a link or as text.

import { ask } from './api.js';
import { byId, complain, download, html, onClick, say, show } from './dom.js';
import { lineOf, toTree } from './game.js';
import { linkTo } from './link.js';
import { exportedTree } from './saved.js';
import { cellsTo } from './tree.js';

const NOTATIONS = {
  sgf: 'SGF: the whole game, with variations and its review',
  plain: 'SGF: only what other programs read',
  lib: 'RenLib file (.lib), with variations',
  protocol: 'Protocol commands, up to here',
  pons: 'Columns from 1 (Pons), up to here',
  digits: 'Columns from 0, up to here',
  pos: 'Cells (pos), up to here',
  psq: 'Piskvork file (.psq), up to here',
  fen: 'This board only (FEN)',
};

/** @type {(session: Session, editor: Editor) => void} */
export function setUpSharing(session, editor) {
  const link = byId('link', HTMLInputElement);
  const notation = byId('export-notation', HTMLSelectElement);
  const text = byId('export-text', HTMLTextAreaElement);
  /** @type {Record<string, string>} By notation. */
  let texts = {};
  /** @type {number[] | null} The bytes of a .lib file, if one can hold the game. */
  let lib = null;

  function showText() {
    text.value = texts[notation.value];
    show({ 'copy-text': notation.value !== 'lib' });
  }

  async function share() {
    const game = editor.isOpen ? await editor.toGame() : session.game;
    const tree = toTree(game);
    const result = game.node === game.end ? tree.result : null;
    link.value = linkTo(game);
    lib = await ask('lib', tree);
    texts = {
      ...(lib && { lib: 'This format is not text. Download it.' }),
      ...(await ask('notations', { ...tree, moves: lineOf(cellsTo(game.node)), result })),
      sgf: await ask('export', [exportedTree(game)]),
      plain: await ask('export', [tree]),
    };
    const offered = Object.entries(NOTATIONS).filter(([name]) => texts[name]);
    notation.replaceChildren(...offered.map(([value, words]) => html('option', { value }, words)));
    showText();
    say('share-note', '');
    byId('share-dialog', HTMLDialogElement).showModal();
  }

  /** @param {HTMLInputElement | HTMLTextAreaElement} field */
  async function copy(field) {
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      say('share-note', 'Copied.');
    } catch {
      say('share-note', 'The browser would not copy it. It is selected: press Ctrl+C.');
    }
  }

  notation.onchange = showText;
  onClick({
    share: () => share().catch(complain),
    'copy-link': () => copy(link),
    'copy-text': () => copy(text),
    download: () => {
      const extension = { sgf: 'sgf', plain: 'sgf', psq: 'psq', lib: 'lib' }[notation.value] ?? 'txt';
      const contents = extension === 'lib' && lib ? new Uint8Array(lib) : `${text.value.trimEnd()}\n`;
      download(`${session.game.rules.family}.${extension}`, contents);
    },
  });
}
