// The games that the browser keeps: each under a key of its own, so that no game can overwrite another.

import { afresh, newId, playerName } from './game.js';
import { SIDES } from './names.js';
import { digest, readSaved, readVersion1, revisionOf, writeSaved } from './saved.js';
import { cellsTo, newRoot } from './tree.js';

const GAME = 'inarow:game:';
/** In a tab's session, its own game. In the local storage, the last game of any tab, less its moves. */
const CURRENT = 'inarow:current';
/** In a tab's session, the id of its game if that reached the local storage. */
const STORED = 'inarow:stored';
const VERSION_1 = 'inarow';
const MIGRATED = 'inarow:migrated:';

/** @typedef {'sessionStorage' | 'localStorage'} Storage */

/** @type {<T>(work: () => T) => T | null} */
function orNull(work) {
  try {
    return work();
  } catch {
    return null;
  }
}

/** @type {(storage: Storage, key: string) => string | null} A browser may bar the storage. */
export const read = (storage, key) => orNull(() => window[storage].getItem(key));

/** @type {(storage: Storage, key: string, text: string) => 'full' | 'barred' | null} Gives any trouble. */
export function write(storage, key, text) {
  try {
    window[storage].setItem(key, text);
    return null;
  } catch (error) {
    return error instanceof DOMException && error.name === 'QuotaExceededError' ? 'full' : 'barred';
  }
}

/** @type {(text: string | null) => Game | null} */
const readable = (text) => (text ? orNull(() => readSaved(text)) : null);

/** An empty board with the rules and the players of `game`, which is not worth keeping. @type {(game: Game) => Game} */
export const emptied = (game) => ({ ...afresh(game), start: null, first: 'x' });

/** Whether `game` has every name, move, comment and finding of `part`. @type {(game: Game, part: Game) => boolean} */
function holds(game, part) {
  /** @type {(node: MoveNode | undefined, wanted: MoveNode) => boolean} */
  const has = (node, { notes, children }) => {
    if (!node || (notes.value && !node.notes.value)) return false;
    const twin = (/** @type {MoveNode} */ child) => node.children.find(({ cell }) => cell === child.cell);
    const hasComment = (node.notes.comment ?? '').includes(notes.comment ?? '');
    return hasComment && children.every((child) => has(twin(child), child));
  };
  const hasNames = SIDES.every((side) => [null, playerName(game, side)].includes(part.names[side]));
  return game.game === part.game && game.start === part.start && hasNames && has(game.root, part.root);
}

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
    const keys = orNull(() => Object.keys(localStorage).filter((key) => key.startsWith(GAME))) ?? [];
    const ids = new Set([...keys.map((key) => key.slice(GAME.length)), ...this.#unstored.keys()]);
    const games = [...ids].flatMap((id) => readable(this.#text(id)) ?? []);
    games.sort((a, b) => b.changed - a.changed || a.id.localeCompare(b.id));
    return { games, unreadable: ids.size - games.length };
  }

  /**
   * Keeps a game from a file or a link, and gives the copy that is kept. Of two copies with one id, one gives way only
   * if the other has all that it has.
   * @type {(game: Game) => Game}
   */
  adopt(game) {
    const kept = readable(this.#text(game.id));
    const isExport = game.revision !== null;
    if (kept && holds(kept, game)) {
      if (isExport ? kept.changed >= game.changed : `${cellsTo(kept.end)}` === `${cellsTo(game.end)}`)
        return kept;
    }
    const isLater = kept && isExport && game.changed > kept.changed && holds(game, kept);
    if (this.#text(game.id) && !isLater) return this.adopt({ ...game, id: digest(game.id) });
    this.store(game);
    return game;
  }

  /** Stores a game as it is, unless there is nothing in it. @param {Game} game */
  store(game) {
    const { revision, root, start, isRecord } = game;
    if (!revision && root.children.length === 0 && !root.notes.comment && !start && !isRecord) return;
    game.revision = revisionOf(game);
    this.#unstored.set(game.id, writeSaved(game));
    this.#flush();
  }

  /** @param {string} id */
  remove(id) {
    this.#unstored.delete(id);
    orNull(() => localStorage.removeItem(GAME + id));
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
    const [revision, text] = [revisionOf(game), this.#text(game.id)];
    const stored = readable(text)?.revision;
    const isChanged = revision !== game.revision;
    if (isChanged) game.changed = Date.now();
    // If another tab has changed it meanwhile, this one becomes a game of its own.
    if (isChanged && text && stored !== game.revision && stored !== revision) game.id = newId();
    // A new place or setting is no reason to undo another tab's change or deletion.
    if (isChanged || stored === revision) this.store(game);

    // A stale copy must not win over the stored game at the next reload.
    if (write('sessionStorage', CURRENT, writeSaved(game))) orNull(() => sessionStorage.removeItem(CURRENT));
    write('sessionStorage', STORED, game.revision && !this.#unstored.has(game.id) ? game.id : '');
    const root = newRoot();
    write('localStorage', CURRENT, writeSaved({ ...game, root, end: root, node: root }));
  }

  /** This tab's game from before a reload, unless another tab has deleted it. Throws if it cannot be read. */
  async ownGame() {
    const text = read('sessionStorage', CURRENT);
    const game = text ? readSaved(text) : null;
    if (!game) return null;
    if (read('sessionStorage', STORED) === game.id) return this.#text(game.id) ? game : emptied(game);
    return game.revision ? this.adopt(game) : game;
  }

  /** The last game of any tab. If that had no moves or is deleted, an empty game of its kind. */
  lastGame() {
    const last = readable(read('localStorage', CURRENT));
    return last && (readable(this.#text(last.id)) ?? emptied(last));
  }

  /**
   * Brings the one saved game of version 1 into the list, once. Its old key stays as it is.
   * @param {Storage} storage
   */
  async migrate(storage) {
    const text = read(storage, VERSION_1);
    if (!text || read(storage, MIGRATED + digest(text))) return null;
    const game = this.adopt(await readVersion1(text));
    if (!this.trouble) write(storage, MIGRATED + digest(text), 'yes');
    return game;
  }
}
