// The two stored formats: the saved game and the link. Each has a version, and every version stays readable.

/** @import { GameRecord, State } from './types.js' */

const VERSION = 1;
const KEY = 'inarow';

/**
 * A tab's own game is in its session; the last game of any tab is kept for the next visit.
 * @param {State} state
 */
export function save(state) {
  const text = JSON.stringify({ version: VERSION, ...state });
  try {
    sessionStorage.setItem(KEY, text);
    localStorage.setItem(KEY, text);
  } catch {
    // With storage turned off, the game can still be played and shared.
  }
}

/** @param {'sessionStorage' | 'localStorage'} place */
export function savedText(place) {
  try {
    return window[place].getItem(KEY);
  } catch {
    return null;
  }
}

/**
 * The server checks the record; the rest is checked here.
 * @param {string} text
 * @returns {State}
 */
export function readSaved(text) {
  const { version, record, ply, seats, level, seed, title } = JSON.parse(text);
  checkVersion(version);
  const isSound =
    [seats?.x, seats?.o].every((seat) => seat === 'human' || seat === 'engine') &&
    [ply, level, seed].every((number) => Number.isSafeInteger(number) && number >= 0) &&
    level >= 1 &&
    level <= 10;
  if (!isSound) throw new Error('it is damaged');
  return { record, ply, seats, level, seed, title: typeof title === 'string' ? title : null };
}

/** @param {unknown} version */
function checkVersion(version) {
  if (version !== VERSION)
    throw new Error(`its format is version ${version}, and this program reads ${VERSION}`);
}

/** @param {State} state */
export function linkTo({ record, ply }) {
  const fields = new URLSearchParams({ v: String(VERSION), game: record.game });
  if (record.start) fields.set('start', record.start);
  if (record.moves.length > 0) fields.set('moves', record.moves.join(''));
  if (ply < record.moves.length) fields.set('ply', String(ply));
  return `${location.origin}/#${fields}`;
}

/**
 * @param {string} link
 * @returns {{record: GameRecord, ply: number} | null} Null if the text is no link of ours.
 */
export function readLink(link) {
  const fragment = /^\S*#(v=\S*)$/.exec(link.trim())?.[1];
  if (!fragment) return null;
  const fields = new URLSearchParams(fragment);
  checkVersion(Number(fields.get('v')));
  const moves = fields.get('moves')?.match(/\D+\d*|\d+/g) ?? [];
  const ply = /^\d{1,4}$/.test(fields.get('ply') ?? '') ? Number(fields.get('ply')) : moves.length;
  return { record: { game: fields.get('game') ?? '', start: fields.get('start'), moves }, ply };
}
