// Games coming in, as links, text and files.

/** @import { Draft, GameTree, Rules } from './types.js' */
/** @import { Session } from './session.js' */

import { ask } from './api.js';
import { byId, complain, html, say, sentence, toast } from './dom.js';
import { completed, fromTree } from './game.js';
import { readLink } from './link.js';
import { counted, other, sideAfter } from './names.js';
import { rulesPicker } from './picker.js';
import { endOf } from './tree.js';

/** @typedef {{title: string | null, tree: GameTree}} Entry */

const LARGEST_FILE_MB = 15;
/** A longer text is a file of games, though it may mention a link. */
const LONGEST_MESSAGE = 100_000;

/** @param {Session} session */
export function setUpOpening(session) {
  const dialog = byId('open-dialog', HTMLDialogElement);
  const text = byId('import-text', HTMLTextAreaElement);
  const file = byId('import-file', HTMLInputElement);
  const notation = byId('import-notation', HTMLSelectElement);
  const chooser = byId('games', HTMLSelectElement);
  const question = byId('open-rules');
  const picker = rulesPicker(question);
  /** @type {Blob | null} The file that waits for its game or its notation to be named. */
  let waiting = null;
  /** @type {{entries: Entry[], family?: string, id?: string}} The last file, and the id of its game on the board. */
  let opened = { entries: [] };

  /** @type {(entry: Entry, family?: string) => Draft} */
  function draftOf({ tree }, family) {
    const draft = { ...fromTree(tree), family };
    const isBarePosition =
      !tree.result && !tree.names.some(Boolean) && tree.moves.length === endOf(draft.root).ply;
    if (!isBarePosition || session.engineCount !== 1) return draft;
    // Someone who plays the engine goes on doing so, and has the move.
    const toMove = sideAfter({ first: tree.start?.endsWith(' o') ? 'o' : 'x' }, tree.moves.length);
    return { ...draft, seats: { x: 'human', o: 'human', [other(toMove)]: 'engine' } };
  }

  /** @type {(source: Blob) => Promise<boolean>} False if the game has to be asked for. */
  async function read(source) {
    if (source.size > LARGEST_FILE_MB * 2 ** 20)
      throw new Error(`it is over the limit of ${LARGEST_FILE_MB} MB. Split it, or use “inarow review”`);
    const message = source.size < LONGEST_MESSAGE ? await source.text() : '';
    const linked = /\(\s*;|^\s*(\{|<\?xml)/.test(message) ? null : await readLink(message);
    if (linked) return session.load(linked).then(() => true);
    const chosen = question.hidden ? null : picker.read();
    const head = JSON.stringify({
      game: chosen?.game,
      likely: session.game.game,
      notation: notation.value || null,
    });
    /** @type {{games: Entry[], warning: string | null, suggested?: Rules}} */
    const { games, warning, suggested } = await ask('import', new Blob([head, '\n', source]));
    if (suggested) {
      picker.fill(suggested);
      return false;
    }
    await session.load(draftOf(games[0], chosen?.family));
    opened = { entries: games, family: chosen?.family, id: session.game.id };
    chooser.replaceChildren(
      ...games.map(({ title }, index) => html('option', {}, title ?? `Game ${index + 1}`)),
    );
    session.announce();
    if (warning) toast(sentence(warning));
    return true;
  }

  function showDialog() {
    say(byId('open-error'), '');
    if (!dialog.open) dialog.showModal();
  }

  /** @param {Blob} source */
  async function open(source) {
    try {
      if (await read(source)) return dialog.close();
      showDialog();
      question.hidden = false;
      picker.focus();
    } catch (error) {
      showDialog();
      say(byId('open-error'), sentence(error));
      byId('open-error').scrollIntoView({ block: 'nearest' });
    }
  }

  /** @param {File | null} source */
  function choose(source) {
    [waiting, question.hidden] = [source, true];
    say(byId('open-error'), '');
    say(byId('open-name'), source ? `Opening ${source.name}` : '');
    if (source) open(source);
  }

  byId('open').onclick = () => {
    choose(null);
    showDialog();
    text.select();
  };
  byId('open-form').onsubmit = (event) => {
    event.preventDefault();
    open(waiting ?? new Blob([text.value]));
  };
  text.oninput = () => choose(null);
  file.onchange = () => {
    choose(file.files?.[0] ?? null);
    file.value = '';
  };
  chooser.onchange = async () => {
    await session.load(draftOf(opened.entries[chooser.selectedIndex], opened.family)).catch(complain);
    opened.id = session.game.id;
    session.announce();
  };
  byId('keep-all').onclick = async () => {
    const [{ library, game }, { entries, family }] = [session, opened];
    const twinOf = library.twinFinder();
    try {
      for (const { tree } of entries) {
        const each = await completed({ ...fromTree(tree), family }, game.level);
        if (!twinOf(each)) library.keep(each);
        if (library.trouble) return toast('The storage would not take them all. The file still has them.');
      }
      toast(`My games has the file’s ${counted(entries.length, 'game')}.`);
    } catch (error) {
      complain(error);
    }
  };
  session.watch(
    () => (byId('games-card').hidden = opened.entries.length < 2 || opened.id !== session.game.id),
  );

  document.onpaste = (event) => {
    const pasted = event.clipboardData?.getData('text');
    if (!pasted || document.querySelector('dialog[open], textarea:focus, input[type=text]:focus')) return;
    text.value = pasted;
    choose(null);
    open(new Blob([pasted]));
  };
  document.ondragover = (event) => {
    if (event.dataTransfer?.types.includes('Files')) event.preventDefault();
  };
  document.ondrop = (event) => {
    const dropped = event.dataTransfer?.files[0];
    if (!dropped) return;
    event.preventDefault();
    choose(dropped);
  };
}

/**
 * Opens the link in the address bar, and takes it out, so that a reload keeps the moves played since. A link that
 * cannot be opened stays there.
 * @param {Session} session
 */
export async function followLink(session) {
  try {
    const linked = await readLink(location.hash);
    if (!linked) return false;
    await session.load(linked);
    history.replaceState(null, '', location.pathname + location.search);
    return true;
  } catch (error) {
    toast(`The link cannot be opened. ${sentence(error)}`);
    return false;
  }
}
