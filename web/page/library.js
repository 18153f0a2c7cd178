// The games that the browser keeps: each under a key of its own, so that no game can overwrite another.

/** @import { Game } from './types.js' */

import { completed, newId } from './game.js';
import { digest, readSaved, readVersion1, revisionOf, writeSaved } from './saved.js';
import { asBegun } from './swap2.js';
import { flatten, newRoot } from './tree.js';

const GAME = 'inarow:game:';
/** In a tab's session, its own game. In the local storage, the last game of any tab, less its moves. */
const CURRENT = 'inarow:current';
const VERSION_1 = 'inarow';
const MIGRATED = 'inarow:migrated:';

/** @typedef {'sessionStorage' | 'localStorage'} Place */

/** @type {(place: Place, key: string) => string | null} */
function read(place, key) {
  try {
    return window[place].getItem(key);
  } catch {
    return null;
  }
}

/** @type {(place: Place, key: string, text: string) => 'full' | 'barred' | null} Gives any trouble. */
function write(place, key, text) {
  try {
    window[place].setItem(key, text);
    return null;
  } catch (error) {
    return error instanceof DOMException && error.name === 'QuotaExceededError' ? 'full' : 'barred';
  }
}

function storedKeys() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(GAME));
  } catch {
    return [];
  }
}

/** @type {(text: string | null) => Game | null} */
function readable(text) {
  try {
    return text ? readSaved(text) : null;
  } catch {
    return null;
  }
}

/** Two games that are the same but for their reviews and settings have the same. @param {Game} game */
const fingerprint = ({ game, start, names, rules, root }) =>
  JSON.stringify([
    game,
    start,
    names,
    rules.family,
    flatten(root).map(({ cell, ply, notes }) => [cell, ply, notes.comment]),
  ]);

export class Library {
  /** @type {'full' | 'barred' | null} Why some games are not stored. */
  trouble = null;
  /** @type {Map<string, string>} By id, the games that the storage would not take. They last as long as the tab. */
  #unstored = new Map();
  /** Called when `trouble` may have changed. */
  onChange = () => {};

  /** @param {string} id */
  #text(id) {
    return this.#unstored.get(id) ?? read('localStorage', GAME + id);
  }

  /** The games, latest first, and the number that cannot be read. Those are left as they are. */
  list() {
    const ids = new Set([...storedKeys().map((key) => key.slice(GAME.length)), ...this.#unstored.keys()]);
    const games = [...ids].flatMap((id) => readable(this.#text(id)) ?? []);
    return { games: games.sort((a, b) => b.changed - a.changed), unreadable: ids.size - games.length };
  }

  /** @returns {(game: Game) => Game | undefined} Finds the kept copy of a game that is opened again. */
  twinFinder() {
    const kept = new Map(this.list().games.map((game) => [fingerprint(game), game]));
    return (game) => kept.get(fingerprint(game));
  }

  /**
   * Stores a game. If another tab has changed it meanwhile, this one becomes a game of its own.
   * @param {Game} game
   */
  keep(game) {
    if (game.revision === null && game.root.children.length === 0 && !game.start) return;
    const [revision, text] = [revisionOf(game), this.#text(game.id)];
    const stored = readable(text)?.revision;
    if (revision === game.revision) {
      // Only the place or the settings are new, which is no reason to undo another tab's change or deletion.
      if (stored !== revision) return;
    } else {
      if (text && stored !== game.revision && stored !== revision) game.id = newId();
      [game.revision, game.changed] = [revision, Date.now()];
    }
    this.#unstored.set(game.id, writeSaved(game));
    this.#flush();
  }

  /** Stores a game that was deleted, or that may never have been stored. @param {Game} game */
  restore(game) {
    if (game.revision !== null && !this.#text(game.id)) this.#unstored.set(game.id, writeSaved(game));
    this.#flush();
  }

  /** @param {string} id */
  remove(id) {
    this.#unstored.delete(id);
    if (read('localStorage', GAME + id)) localStorage.removeItem(GAME + id);
    this.#flush();
  }

  #flush() {
    this.trouble = null;
    for (const [id, text] of this.#unstored) {
      const trouble = write('localStorage', GAME + id, text);
      if (!trouble) this.#unstored.delete(id);
      this.trouble ??= trouble;
    }
    this.onChange();
  }

  /** Keeps the game on the board, and makes it the one that a reload or a new tab opens. @param {Game} game */
  keepCurrent(game) {
    this.keep(game);
    // A stale copy must not win over the stored game at the next reload.
    if (write('sessionStorage', CURRENT, writeSaved(game)) && read('sessionStorage', CURRENT))
      sessionStorage.removeItem(CURRENT);
    const root = newRoot();
    write('localStorage', CURRENT, writeSaved({ ...game, root, node: root }));
  }

  /** This tab's game from before a reload. Throws if it cannot be read. */
  ownGame() {
    const text = read('sessionStorage', CURRENT);
    const game = text ? readSaved(text) : null;
    if (game) this.restore(game);
    return game;
  }

  /** The last game of any tab. If that had no moves or is deleted, an empty game of its kind. */
  lastGame() {
    const last = readable(read('localStorage', CURRENT));
    if (!last) return null;
    return (
      readable(this.#text(last.id)) ?? {
        ...last,
        ...asBegun(last),
        id: newId(),
        revision: null,
        names: { x: null, o: null },
        title: null,
      }
    );
  }

  /**
   * Brings the one saved game of version 1 into the list, once. Its old key stays as it is.
   * @param {Place} place
   */
  async migrate(place) {
    const text = read(place, VERSION_1);
    if (!text || read(place, MIGRATED + digest(text))) return null;
    const draft = await readVersion1(text);
    const id = `v1-${digest(text)}`;
    const game = readable(this.#text(id)) ?? (await completed({ ...draft, id }, 1));
    this.keep(game);
    if (!this.trouble) write(place, MIGRATED + digest(text), 'yes');
    return game;
  }
}
