// Games coming in, as links, text and files.

import { ask } from './api.js';
import { byId, complain, html, onClick, say, sentence, show, showError, toast } from './dom.js';
import { fromTree } from './game.js';
import { readLink } from './link.js';
import { SIDES, counted, other, sideAfter } from './names.js';
import { describe } from './my-games.js';
import { rulesPicker } from './picker.js';
import { digest, savedIn } from './saved.js';

const LARGEST_FILE_MB = 15;
/** A longer text is a file of games, though it may mention a link. */
const LONGEST_MESSAGE = 100_000;

/**
 * The games of a file. One that has no id takes it from its contents, so that it is the same game when opened again.
 * @type {(trees: CheckedTree[], session: Session, family?: Family) => Game[]}
 */
function gamesOf(trees, session, family) {
  const [ids, now] = [new Map(), Date.now()];
  return trees.map((tree, index) => {
    try {
      const saved = savedIn(tree);
      if (saved) return saved;
    } catch (error) {
      toast(`Game ${index + 1} opens without its review and settings. ${sentence(error)}`);
    }
    const game = fromTree(tree, session.game.level, family);
    const contents = digest([tree, game.rules.family]);
    ids.set(contents, (ids.get(contents) ?? 0) + 1);
    const isRecord = Boolean(tree.result || tree.date) || SIDES.some((side) => game.names[side]);
    // Someone who plays the engine goes on doing so from a bare position, and has the move.
    if (!isRecord && tree.moves.length === game.end.ply && session.engineCount === 1)
      game.seats[other(sideAfter(game, game.end.ply))] = 'engine';
    // My games lists the latest first, so this keeps the file's order.
    return { ...game, id: `${contents}-${ids.get(contents)}`, changed: now - index, isRecord };
  });
}

/** @type {(session: Session, families: Options['families']) => void} */
export function setUpOpen(session, families) {
  const dialog = byId('open-dialog', HTMLDialogElement);
  const text = byId('import-text', HTMLTextAreaElement);
  const file = byId('import-file', HTMLInputElement);
  const notation = byId('import-notation', HTMLSelectElement);
  const chooser = byId('games', HTMLSelectElement);
  const question = byId('open-rules');
  const picker = rulesPicker(question, families);
  /** @type {Blob | null} The file that waits for its game or its notation to be named. */
  let waiting = null;
  /** @type {{games: Game[], shown?: Game}} The last file, and its game on the board. */
  let opened = { games: [] };

  /** @type {(games: Game[], index: number) => Promise<void>} */
  async function load(games, index) {
    await session.load(structuredClone(games[index]));
    opened = { games, shown: session.game };
    session.announce();
  }

  /** @type {(source: Blob) => Promise<boolean>} False if the game has to be asked for. */
  async function read(source) {
    if (source.size > LARGEST_FILE_MB * 2 ** 20)
      throw new Error(`it is over the limit of ${LARGEST_FILE_MB} MB. Split it, or use “inarow review”`);
    const message = source.size < LONGEST_MESSAGE ? await source.text() : '';
    const linked = /\(\s*;|^\s*(\{|<\?xml)/.test(message)
      ? null
      : await readLink(message, session.game.level);
    if (linked) return session.load(linked).then(() => true);
    const chosen = question.hidden ? null : picker.read();
    const head = { game: chosen?.game, likely: session.game.game, notation: notation.value || null };
    /** @type {{trees: CheckedTree[], warning: string, suggested?: Rules}} */
    const { trees, warning, suggested } = await ask('import', new Blob([JSON.stringify(head), '\n', source]));
    if (suggested) {
      picker.fill(suggested);
      return false;
    }
    const games = gamesOf(trees, session, chosen?.family);
    const names = games.map(describe).map(({ title, facts }, index) => `${index + 1}. ${title} · ${facts}`);
    await load(games, 0);
    chooser.replaceChildren(...names.map((name) => html('option', {}, name)));
    if (warning) toast(sentence(warning));
    return true;
  }

  /** @param {Blob} source */
  async function open(source) {
    say('open-error', '');
    try {
      if (await read(source)) return dialog.close();
      dialog.showModal();
      question.hidden = false;
      picker.focus();
    } catch (error) {
      dialog.showModal();
      showError('open-error', error);
    }
  }

  /** @param {File | null} source */
  function choose(source) {
    [waiting, question.hidden] = [source, true];
    if (!dialog.open) notation.value = '';
    say('open-error', '');
    say('open-name', source ? `Opening ${source.name}` : '');
    if (source) open(source);
  }

  onClick({
    open: () => {
      choose(null);
      dialog.showModal();
      text.select();
    },
    'keep-all': () => {
      const { library } = session;
      for (const game of opened.games) {
        library.adopt({ ...game });
        if (library.trouble) return toast('The storage would not take them all. The file still has them.');
      }
      toast(`My games has the file’s ${counted(opened.games.length, 'game')}.`);
    },
  });
  byId('open-form').onsubmit = (event) => {
    event.preventDefault();
    open(waiting ?? new Blob([text.value]));
  };
  text.oninput = () => choose(null);
  file.onchange = () => {
    choose(file.files?.[0] ?? null);
    file.value = '';
  };
  chooser.onchange = () => load(opened.games, chooser.selectedIndex).catch(complain);
  session.watch(() => show({ file: opened.games.length > 1 && opened.shown === session.game }));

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
    const linked = await readLink(location.hash, session.game.level);
    if (!linked) return false;
    await session.load(linked);
    history.replaceState(null, '', location.pathname + location.search);
    return true;
  } catch (error) {
    toast(`The link cannot be opened. ${sentence(error)}`);
    return false;
  }
}
