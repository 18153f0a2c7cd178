// "My games": every game that was played or opened, and the warning when the browser will not keep one.

/** @import { Game } from './types.js' */
/** @import { Session } from './session.js' */

import { byId, download, enable, html, say, sentence } from './dom.js';
import { endingOf, localDate, playerName, toSgf } from './game.js';
import { SIDES, counted, gameDetails, gameTitle, sideName } from './names.js';
import { endOf, newRoot } from './tree.js';

const TROUBLES = {
  full: 'The browser’s storage is full, so your latest moves are not saved. In My games, export all and delete some.',
  barred:
    'This browser bars storage, so games are not saved. Export them from My games before you close the tab.',
};
/** Keeps each request under the size that the engine reads at once. */
const GAMES_AT_ONCE = 10;

/** @param {Game} game */
function describe(game) {
  const ending = endingOf(game);
  const result = !ending
    ? 'Unfinished'
    : ending.result === 'draw'
      ? 'Draw'
      : `${sideName(game, ending.result)} won`;
  const names = SIDES.map((side) => playerName(game, side) ?? sideName(game, side)).join(' against ');
  const facts = [result, counted(endOf(game.root).ply, 'move'), game.date ?? localDate(game.changed)];
  return {
    title: game.title ?? names,
    rules: `${gameTitle(game.rules)}, ${gameDetails(game.rules)}${game.start ? ', from a set position' : ''}`,
    facts: facts.filter(Boolean).join(' · '),
  };
}

/** @type {(session: Session, isAddressTemporary: boolean) => void} */
export function setUpMyGames(session, isAddressTemporary) {
  const { library } = session;
  const dialog = byId('games-dialog', HTMLDialogElement);
  const filter = byId('games-filter', HTMLInputElement);
  const fail = (/** @type {unknown} */ error) => say(byId('games-error'), sentence(error));
  /** @type {Game[]} */
  const deleted = [];

  /** @param {Game} game */
  async function remove(game) {
    const { game: spec, rules, seats } = game;
    if (game.id === session.game.id)
      await session.start({ game: spec, family: rules.family, root: newRoot(), seats });
    library.remove(game.id);
    deleted.push(game);
    draw();
    byId('undelete').focus();
  }

  /** @param {Game} game */
  function item(game) {
    const { title, rules, facts } = describe(game);
    if (![title, rules, facts].join(' ').toLowerCase().includes(filter.value.trim().toLowerCase())) return [];
    const open = html(
      'button',
      { type: 'button', class: 'entry', 'aria-current': String(game.id === session.game.id) },
      html('strong', {}, title),
      html('span', {}, rules),
      html('span', {}, facts),
    );
    open.onclick = () => session.switchTo(() => game).then(() => dialog.close(), fail);
    const discard = html(
      'button',
      { type: 'button', class: 'small', 'aria-label': `Delete ${title}, ${facts}` },
      'Delete',
    );
    discard.onclick = () => remove(game).catch(fail);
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
    say(
      byId('games-note'),
      (games.length === 0
        ? none
        : `${counted(games.length, 'game')}. ${library.trouble ? TROUBLES[library.trouble] : kept}`) + broken,
    );
    say(byId('games-error'), '');
    filter.hidden = games.length < 6 && !filter.value;
    byId('undelete').hidden = deleted.length === 0;
    enable('export-all', games.length > 0);
  }

  byId('my-games').onclick = () => {
    draw();
    dialog.showModal();
  };
  filter.oninput = draw;
  byId('undelete').onclick = () => {
    for (const game of deleted.splice(-1)) library.restore(game);
    draw();
  };
  byId('export-all').onclick = async () => {
    const { games } = library.list();
    let text = '';
    try {
      while (games.length > 0) text += await toSgf(games.splice(0, GAMES_AT_ONCE));
      if (text) download('inarow-games.sgf', text);
    } catch (error) {
      fail(error);
    }
  };
  library.onChange = () => say(byId('storage-trouble'), library.trouble ? TROUBLES[library.trouble] : '');
  library.onChange();
  window.onbeforeunload = (event) => void (library.trouble && event.preventDefault());
}
