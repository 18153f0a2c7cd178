// Games going out, as links and text, and coming in, as links, text and files.

/** @import { GameRecord } from './types.js' */
/** @import { Session } from './session.js' */

import { ask } from './api.js';
import { byId, html, say, sentence, toast } from './dom.js';
import { linkTo, readLink } from './storage.js';

/** @typedef {{title: string | null, record: GameRecord}} Entry */

const LARGEST_FILE_MB = 15;
/** @type {Record<string, string | undefined>} */
const NOTATIONS = {
  protocol: 'Protocol commands',
  pons: 'Columns from 1 (Pons)',
  digits: 'Columns from 0',
  pos: 'Cells (pos)',
  sgf: 'Smart Game Format (.sgf)',
  psq: 'Piskvork file (.psq)',
  fen: 'Board only (FEN)',
};

/** @param {Session} session */
export function setUpSharing(session) {
  const link = byId('link', HTMLInputElement);
  const notation = byId('export-notation', HTMLSelectElement);
  const text = byId('export-text', HTMLTextAreaElement);
  const download = byId('download', HTMLAnchorElement);

  function showExport() {
    text.value = session.view.exports.find((each) => each.notation === notation.value)?.text ?? '';
    URL.revokeObjectURL(download.href);
    download.href = URL.createObjectURL(new Blob([`${text.value.trimEnd()}\n`], { type: 'text/plain' }));
    download.download = `${session.view.rules.family}.${['psq', 'sgf'].includes(notation.value) ? notation.value : 'txt'}`;
  }

  /** @param {HTMLInputElement | HTMLTextAreaElement} field */
  async function copy(field) {
    field.select();
    const isCopied = await navigator.clipboard.writeText(field.value).then(
      () => true,
      () => false,
    );
    say(
      byId('share-note'),
      isCopied ? 'Copied.' : 'The browser would not copy it. It is selected: press Ctrl+C.',
    );
  }

  byId('share').onclick = () => {
    link.value = linkTo(session.state);
    const option = (/** @type {string} */ value) => html('option', { value }, NOTATIONS[value] ?? value);
    notation.replaceChildren(...session.view.exports.map((each) => option(each.notation)));
    showExport();
    say(byId('share-note'), '');
    byId('share-dialog', HTMLDialogElement).showModal();
  };
  notation.onchange = showExport;
  byId('copy-link').onclick = () => copy(link);
  byId('copy-text').onclick = () => copy(text);
}

/** @param {Session} session */
export function setUpOpening(session) {
  const dialog = byId('open-dialog', HTMLDialogElement);
  const text = byId('import-text', HTMLTextAreaElement);
  const file = byId('import-file', HTMLInputElement);
  const notation = byId('import-notation', HTMLSelectElement);
  const chooser = byId('games', HTMLSelectElement);
  /** @type {Entry[]} */
  let entries = [];

  /** @param {Blob | string} source */
  async function read(source) {
    const linked = typeof source === 'string' && readLink(source);
    if (linked) return session.load(linked);
    const head = JSON.stringify({ game: session.state.record.game, notation: notation.value || null });
    const body = new Blob([head, '\n', source]);
    if (body.size > LARGEST_FILE_MB * 2 ** 20)
      throw new Error(`it is over the limit of ${LARGEST_FILE_MB} MB`);
    /** @type {{games: Entry[], warning: string | null}} */
    const { games, warning } = await ask('import', body);
    await session.load(games[0]);
    entries = games;
    const option = (/** @type {Entry} */ { title }, /** @type {number} */ index) =>
      html('option', { value: index }, title ?? `Game ${index + 1}`);
    chooser.replaceChildren(...games.map(option));
    byId('games-card').hidden = games.length < 2;
    if (warning) toast(sentence(warning));
  }

  function showDialog() {
    say(byId('open-error'), '');
    if (!dialog.open) dialog.showModal();
  }

  /** @param {Blob | string} source */
  async function open(source) {
    try {
      await read(source);
      dialog.close();
    } catch (error) {
      showDialog();
      say(byId('open-error'), sentence(error));
    }
  }

  byId('open').onclick = showDialog;
  byId('open-form').onsubmit = (event) => {
    event.preventDefault();
    open(text.value);
  };
  file.onchange = async () => {
    if (file.files?.[0]) await open(file.files[0]);
    file.value = '';
  };
  chooser.onchange = () =>
    session.load(entries[chooser.selectedIndex]).catch((error) => toast(sentence(error)));
  document.ondragover = (event) => {
    if (event.dataTransfer?.types.includes('Files')) event.preventDefault();
  };
  document.ondrop = (event) => {
    const dropped = event.dataTransfer?.files[0];
    if (!dropped) return;
    event.preventDefault();
    open(dropped);
  };
}

/**
 * Opens the link in the address bar, and takes it out, so that a reload keeps the moves played since.
 * @param {Session} session
 */
export async function followLink(session) {
  try {
    const linked = readLink(location.hash);
    if (linked) await session.load(linked);
  } catch (error) {
    toast(`The link cannot be opened. ${sentence(error)}`);
  }
  history.replaceState(null, '', '/');
}
