// Starts the page.

import { setUpAnalysis } from './analysis.js';
import { ask } from './api.js';
import { Board } from './board.js';
import { setUpControls } from './controls.js';
import { onClick, say, sentence, show, toast } from './dom.js';
import { Editor } from './editor.js';
import { setUpForcedWin } from './forced-win.js';
import { afresh, checkedGame } from './game.js';
import { setUpKeys } from './keys.js';
import { Library } from './library.js';
import { setUpLines } from './lines.js';
import { setUpMoveList } from './moves.js';
import { setUpMyGames } from './my-games.js';
import { setUpNewGame } from './new-game.js';
import { followLink, setUpOpen } from './open.js';
import { setUpPlayers } from './players.js';
import { guardPresses } from './presses.js';
import { setUpPrompts } from './prompts.js';
import { setUpPuzzles } from './puzzles.js';
import { setUpReview } from './review.js';
import { Session, viewOf } from './session.js';
import { setUpSharing } from './share.js';
import { setUpStatus } from './status.js';
import { setUpThreats } from './threats.js';

/**
 * This tab's own game; else none, if the command line asks for one; else the last one played.
 * @type {(options: Options, library: Library) => Promise<Game | null>}
 */
async function savedGame({ game, level }, library) {
  const refuse = (/** @type {unknown} */ error) => {
    toast(`A saved game cannot be opened, and is left as it is. ${sentence(error)}`);
    return null;
  };
  const oldOwn = await library.migrate('sessionStorage').catch(refuse);
  const oldLast = await library.migrate('localStorage').catch(refuse);
  const own = oldOwn ?? (await library.ownGame().catch(refuse));
  const last = game ? null : (oldLast ?? library.lastGame());
  return own ?? (last && { ...last, level: level ?? last.level });
}

/** @type {(options: Options) => Promise<Game>} */
async function newGame({ game, level, defaultLevel }) {
  const empty = await checkedGame({ game: game ?? 'connect4' }, level ?? defaultLevel);
  return { ...afresh(empty), seats: { x: 'human', o: 'engine' } };
}

/** If the saved game fails to open, nothing is saved until the person has chosen between it and a new one. */
async function start(isAfresh = false) {
  show({ failure: false });
  try {
    /** @type {Options} */
    const options = await ask('options', {});
    const library = new Library();
    const saved = isAfresh ? null : await savedGame(options, library);
    const game = saved ?? (await newGame(options));
    const session = new Session(game, await viewOf(game), library);
    const editor = new Editor(session);
    const board = new Board(session, editor);
    setUpStatus(session, board);
    setUpPrompts(session, board);
    setUpControls(session, board, editor);
    setUpKeys(session, board);
    setUpPlayers(session, board);
    setUpNewGame(session, board, editor, options.families);
    setUpLines(session);
    setUpMoveList(session);
    setUpAnalysis(session, board);
    setUpThreats(session, board);
    setUpReview(session, board, setUpPuzzles(session, board));
    setUpForcedWin(session);
    setUpSharing(session, editor);
    setUpOpen(session, options.families);
    setUpMyGames(session, options.isAddressTemporary);
    window.onhashchange = () => followLink(session);
    if (!(await followLink(session))) session.begin();
    document.body.removeAttribute('aria-busy');
  } catch (error) {
    say('headline', '');
    say('failure-text', `${sentence(error)} Your saved games are untouched.`);
    show({ failure: true });
  }
}

guardPresses();
onClick({ retry: () => location.reload(), 'start-afresh': () => start(true) });
await start();
