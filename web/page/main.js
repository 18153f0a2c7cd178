// Starts the page.

/** @import { Game } from './types.js' */

import { setUpAnalysis } from './analysis.js';
import { ask } from './api.js';
import { onWarning } from './backend.js';
import { Board } from './board.js';
import { setUpControls } from './controls.js';
import { byId, say, sentence, toast } from './dom.js';
import { Editor } from './editor.js';
import { setUpForcedWin } from './forced-win.js';
import { completed } from './game.js';
import { setUpKeys } from './keys.js';
import { Library } from './library.js';
import { setUpMoveList } from './moves.js';
import { setUpMyGames } from './my-games.js';
import { followLink, setUpOpening } from './open.js';
import { Preview } from './preview.js';
import { Puzzles } from './puzzles.js';
import { setUpReview } from './review.js';
import { Session } from './session.js';
import { setUpNewGame, setUpPlayers } from './setup.js';
import { setUpSharing } from './share.js';
import { setUpStatus } from './status.js';
import { setUpThreats } from './threats.js';
import { newRoot } from './tree.js';

/** @typedef {{game: string | null, level: number | null, middlingLevel: number, isAddressTemporary: boolean}} Options */

/**
 * This tab's own game; else the one asked for on the command line; else the last one played.
 * @type {(options: Options, library: Library) => Promise<Session>}
 */
async function firstSession({ game, level, middlingLevel }, library) {
  /** @type {<T>(read: () => T | Promise<T>) => Promise<T | null>} */
  const tried = async (read) => {
    try {
      return await read();
    } catch (error) {
      toast(`A saved game cannot be opened, and is left as it is. ${sentence(error)}`);
      return null;
    }
  };
  const oldOwn = await tried(() => library.migrate('sessionStorage'));
  const oldLast = await tried(() => library.migrate('localStorage'));
  const last = game ? null : (oldLast ?? library.lastGame());
  /** @type {Game | null} */
  const saved =
    oldOwn ?? (await tried(() => library.ownGame())) ?? (last && { ...last, ...(level && { level }) });
  // If the saved game fails to open, nothing is saved until the person has chosen between it and a new one.
  if (saved && !byId('start-afresh').dataset.chosen) return Session.open(saved, library);
  const seats = /** @type {const} */ ({ x: 'human', o: 'engine' });
  const fresh = await completed({ game: game ?? 'connect4', root: newRoot(), seats }, level ?? middlingLevel);
  return Session.open(fresh, library);
}

async function start() {
  /** @type {Options} */
  const options = await ask('options', {});
  const session = await firstSession(options, new Library());
  const board = new Board(session);
  const preview = new Preview(session, board);
  const editor = new Editor(session, board);
  setUpStatus(session, board, preview);
  setUpControls(session, board, preview);
  setUpKeys(session, board, preview);
  setUpPlayers(session);
  setUpNewGame(session, board, editor);
  setUpMoveList(session);
  setUpAnalysis(session, board, preview);
  setUpThreats(session, board);
  setUpReview(session, board, new Puzzles(session, board));
  setUpForcedWin(session, preview);
  setUpSharing(session);
  setUpOpening(session);
  setUpMyGames(session, options.isAddressTemporary);
  window.onhashchange = () => followLink(session);
  if (!(await followLink(session))) session.begin();
  document.body.removeAttribute('aria-busy');
}

async function tryToStart() {
  byId('failure').hidden = true;
  try {
    await start();
  } catch (error) {
    say(byId('headline'), 'The board cannot start');
    say(byId('failure-text'), `${sentence(error)} Your saved games are untouched.`);
    byId('failure').hidden = false;
  }
}

onWarning(toast);
byId('retry').onclick = () => location.reload();
byId('start-afresh').onclick = () => {
  byId('start-afresh').dataset.chosen = 'yes';
  tryToStart();
};
await tryToStart();
