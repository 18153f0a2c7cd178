// "My games": every game that was played or opened, and the warning when the browser will not keep one.

import { ask } from './api.js';
import { button, byId, download, enable, html, onClick, say, show, showError } from './dom.js';
import { localDate, playerName } from './game.js';
import { emptied } from './library.js';
import { SIDES, counted, gameDetails, gameTitle, sideName } from './names.js';
import { exportedTree } from './saved.js';

const TROUBLES = {
  full: 'The browser’s storage is full, so your latest moves are not saved. In My games, export all and delete some.',
  barred:
    'This browser bars storage, so games are not saved. Export them from My games before you close the tab.',
};
/** Keeps each request under the size that the engine reads at once. */
const GAMES_AT_ONCE = 10;

/** @param {Game} game */
export function describe(game) {
  const { result, how } = game.end.notes.ending ?? {};
  const name = (/** @type {Side} */ side) => playerName(game, side) ?? sideName(game, side);
  const won = result && result !== 'draw' && `${sideName(game, result)} won${how ? ` after ${how}` : ''}`;
  const verdict = won || (result ? 'Draw' : 'Unfinished');
  return {
    title: game.title ?? SIDES.map(name).join(' against '),
    rules: `${gameTitle(game.rules)}, ${gameDetails(game.rules)}${game.start ? ', from a set position' : ''}`,
    facts: [verdict, counted(game.end.ply, 'move'), game.date ?? localDate(game.changed)].join(' · '),
  };
}

/** @type {(session: Session, isAddressTemporary: boolean) => void} */
export function setUpMyGames(session, isAddressTemporary) {
  const { library } = session;
  const dialog = byId('games-dialog', HTMLDialogElement);
  const filter = byId('games-filter', HTMLInputElement);
  const fail = (/** @type {unknown} */ error) => showError('games-error', error);
  /** @type {Game[]} */
  const deleted = [];

  /** @param {Game} game */
  async function remove(game) {
    if (game.id === session.game.id) await session.switchTo(emptied(session.game));
    library.remove(game.id);
    deleted.push(game);
    draw();
    byId('undelete').focus();
  }

  /** @param {Game} game */
  function item(game) {
    const { title, rules, facts } = describe(game);
    if (![title, rules, facts].join(' ').toLowerCase().includes(filter.value.trim().toLowerCase())) return [];
    const open = button(
      { class: 'entry', 'aria-current': String(game.id === session.game.id) },
      () => session.switchTo(game).then(() => dialog.close(), fail),
      html('strong', {}, title),
      html('span', {}, rules),
      html('span', {}, facts),
    );
    const label = `Delete ${title}, ${facts}`;
    const discard = button({ class: 'small', 'aria-label': label }, () => remove(game).catch(fail), 'Delete');
    return [html('li', {}, open, discard)];
  }

  function draw() {
    const { games, unreadable } = library.list();
    byId('game-list').replaceChildren(...games.flatMap(item));
    const kept = isAddressTemporary
      ? 'The next “inarow gui --port 0” will have another address and will not see them, so export what you want to keep.'
      : 'This browser keeps them for this address. Export them to keep a copy, or to take them elsewhere.';
    const broken = unreadable > 0 ? ` ${counted(unreadable, 'other')} cannot be read by this page.` : '';
    const none = 'No games yet. Every game that you play or open will be here.';
    const count = `${counted(games.length, 'game')}. ${library.trouble ? TROUBLES[library.trouble] : kept}`;
    say('games-note', (games.length > 0 ? count : none) + broken);
    say('games-error', '');
    show({ 'games-filter': games.length > 5 || filter.value, undelete: deleted.length > 0 });
    enable('export-all', games.length > 0);
  }

  async function exportAll() {
    const trees = library.list().games.map(exportedTree);
    let text = '';
    while (trees.length > 0) text += await ask('export', trees.splice(0, GAMES_AT_ONCE));
    if (text) download('inarow-games.sgf', text);
  }

  onClick({
    'my-games': () => {
      draw();
      dialog.showModal();
    },
    undelete: () => {
      for (const game of deleted.splice(-1)) library.adopt(game);
      draw();
    },
    'export-all': () => exportAll().catch(fail),
  });
  filter.oninput = draw;
  library.onChange = () => say('storage-trouble', library.trouble ? TROUBLES[library.trouble] : '');
  library.onChange();
  window.onbeforeunload = (event) => void (library.trouble && event.preventDefault());
}
