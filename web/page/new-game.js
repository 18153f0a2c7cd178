// New game: the game, the opponent, the colour and the level. The editor borrows it to choose the rules.

import { icon } from './art.js';
import { byId, html, onClick, say, show, showError, update } from './dom.js';
import { afresh, checkedGame } from './game.js';
import { LEVELS, SIDES, levelName, sideName, swapped } from './names.js';
import { RULES } from './opening.js';
import { rulesPicker } from './picker.js';

/** @type {(session: Session, board: Board, editor: Editor, families: Options['families']) => void} */
export function setUpNewGame(session, board, editor, families) {
  const dialog = byId('new-dialog', HTMLDialogElement);
  const form = byId('new-form', HTMLFormElement);
  const picker = rulesPicker(byId('new-rules'), families);
  const opening = byId('new-opening', HTMLSelectElement);
  const level = byId('new-level', HTMLInputElement);
  const [opponent, side] = /** @type {RadioNodeList[]} */ ([form.opponent, form.side]);
  let isForEditor = false;

  function draw(wanted = opening.value) {
    const { family } = picker.read();
    const { openings } = families[family];
    const chosen = openings.includes(wanted) ? wanted : 'free';
    const rules = openings.map((rule) => html('option', { value: rule }, RULES[rule]?.join(': ') ?? rule));
    update('new-opening', html('option', { value: 'free' }, 'Free: play anywhere'), ...rules);
    opening.value = chosen;
    for (const each of SIDES) {
      const colour = `${sideName({ rules: { family } }, each)}, ${each === 'x' ? 'first' : 'second'}`;
      const role = each === 'x' ? 'You open' : 'The computer opens';
      update(`new-side-${each}`, ...(opening.value === 'free' ? [icon(family, each), colour] : [role]));
    }
    say('level-name', (level.ariaValueText = levelName(level.valueAsNumber)));
    say('level-note', LEVELS[level.valueAsNumber - 1][1]);
    show({
      'new-opening-field': !isForEditor && openings.length > 0,
      'new-opponent': !isForEditor,
      'new-side': !isForEditor && opponent.value === 'engine',
      'new-level-field': !isForEditor && opponent.value !== 'human',
    });
  }

  /** @param {boolean} forEditor */
  function open(forEditor) {
    const { root, start } = session.game;
    const like = afresh(session.game);
    // An opened game seats two people, which says nothing of whom the person likes to play.
    const isOpened = (start || root.children.length > 0) && !root.children[0]?.notes.by;
    if (session.engineCount > 0 || !isOpened)
      opponent.value = ['human', 'engine', 'none'][session.engineCount];
    if (session.engineCount === 1) side.value = like.seats.x === 'human' ? 'x' : 'o';
    [isForEditor, level.value] = [forEditor, `${like.level}`];
    picker.fill(board.view.rules);
    draw(like.opening?.rule ?? 'free');
    say('new-title', forEditor ? 'Rules' : 'New game');
    say('new-start', forEditor ? 'Use these' : 'Start');
    say('new-error', '');
    dialog.showModal();
    picker.focus();
  }

  /** @type {(spec: string, family: Family) => Promise<unknown>} */
  async function start(spec, family) {
    const game = afresh(await checkedGame({ game: spec }, level.valueAsNumber, family));
    /** @type {Game['seats']} */
    const seats = {
      x: opponent.value === 'none' ? 'engine' : 'human',
      o: opponent.value === 'human' ? 'human' : 'engine',
    };
    game.seats = swapped(seats, side.value === 'o');
    if (opening.value !== 'free') game.opening = { rule: opening.value, choices: [] };
    return session.switchTo(game);
  }

  onClick({ new: () => open(false), 'editor-rules': () => open(true) });
  form.onchange = level.oninput = () => draw();
  form.onsubmit = async (event) => {
    event.preventDefault();
    const { game, family } = picker.read();
    try {
      await (isForEditor ? editor.setRules : start)(game, family);
      dialog.close();
      board.welcome();
    } catch (error) {
      picker.unfold();
      showError('new-error', error);
    }
  };
}
