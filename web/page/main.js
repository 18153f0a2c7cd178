// Starts the page.

/** @import { State } from './types.js' */

import { setUpAnalysis } from './analysis.js';
import { ask } from './api.js';
import { Board } from './board.js';
import { setUpControls } from './controls.js';
import { byId, say, sentence, toast } from './dom.js';
import { followLink, setUpOpening, setUpSharing } from './exchange.js';
import { MoveList } from './moves.js';
import { Review } from './review.js';
import { Session, newSeed } from './session.js';
import { setUpNewGame, setUpPlayers } from './setup.js';
import { readSaved, savedText } from './storage.js';

/** This tab's own game; else the one asked for on the command line; else the last one played. */
async function firstSession() {
  /** @type {{game: string | null, level: number | null, middlingLevel: number}} */
  const { game, level, middlingLevel } = await ask('options', {});
  const [own, last] = [savedText('sessionStorage'), game ? null : savedText('localStorage')];
  try {
    if (own) return await Session.open(readSaved(own));
    if (last) return await Session.open({ ...readSaved(last), ...(level && { level }) });
  } catch (error) {
    toast(`The saved game cannot be opened. ${sentence(error)}`);
  }
  /** @type {State} */
  const state = {
    record: { game: game ?? 'connect4', moves: [] },
    ply: 0,
    seats: { x: 'human', o: 'engine' },
    level: level ?? middlingLevel,
    seed: newSeed(),
    title: null,
  };
  return Session.open(state);
}

try {
  const session = await firstSession();
  const board = new Board(session);
  setUpControls(session, board);
  setUpPlayers(session);
  setUpNewGame(session, () => board.focus());
  setUpAnalysis(session, board);
  new Review(session, board, new MoveList(session));
  setUpSharing(session);
  setUpOpening(session);
  window.onhashchange = () => followLink(session);
  await followLink(session);
  session.begin();
} catch (error) {
  say(byId('headline'), sentence(error));
}
document.body.removeAttribute('aria-busy');
