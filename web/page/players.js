// The two players beside the board: their names, who sits there, and whose turn it is.

import { icon } from './art.js';
import { byId, html, update } from './dom.js';
import { LEVELS, SIDES, levelName, other, sideName } from './names.js';

/** @type {(session: Session, board: Board, side: Side) => void} */
function setUpPlayer(session, board, side) {
  const name = byId(`name-${side}`, HTMLInputElement);
  const seat = byId(`seat-${side}`, HTMLSelectElement);
  const levels = LEVELS.map((_, index) => html('option', { value: index + 1 }, levelName(index + 1)));
  seat.append(html('optgroup', { label: 'The computer' }, ...levels));

  seat.onchange = () => {
    const { seats: old, level } = session.game;
    const seats = { ...old, [side]: seat.value === 'human' ? 'human' : 'engine' };
    // Two engines wait to be started, as the person may only be halfway through changing sides.
    const isPaused = seats.x === 'engine' && seats.o === 'engine';
    session.set({
      level: Number(seat.value) || level,
      ...(seats[side] !== old[side] && { seats, isPaused }),
    });
  };
  name.oninput = () => {
    session.game.names = { ...session.game.names, [side]: name.value.trim() || null };
    session.game.title = null;
    session.annotated();
  };

  session.watch(() => {
    const { game, engineCount, thought, opening } = session;
    const { view } = board;
    const [colour, isEngine] = [sideName(view, side), game.seats[side] === 'engine'];
    const isToMove = !view.result && (opening?.side ?? view.toMove) === side;
    byId(`player-${side}`).classList.toggle('to-move', isToMove);
    byId(`player-${side}`).classList.toggle('thinking', isToMove && thought === 'move');
    update(`stone-${side}`, icon(view.rules.family, side));
    [seat.ariaLabel, name.ariaLabel] = [`Who plays ${colour}`, `${colour}’s name`];
    name.placeholder = isEngine ? 'Computer' : engineCount === 1 ? 'You' : colour;
    // A field is set only if it differs, which would otherwise disturb typing or an open list.
    const choice = isEngine ? `${game.level}` : 'human';
    if (seat.value !== choice) seat.value = choice;
    if (name.value.trim() !== (game.names[side] ?? '')) name.value = game.names[side] ?? '';
  });
}

/** @type {(session: Session, board: Board) => void} */
export function setUpPlayers(session, board) {
  // A name that is being typed follows its player to the other colour.
  let isSwapped = Boolean(session.game.opening?.isSwapped);
  for (const side of SIDES) setUpPlayer(session, board, side);
  session.watch(() => {
    const typed = SIDES.find((side) => document.activeElement === byId(`name-${side}`));
    const wasSwapped = isSwapped;
    isSwapped = Boolean(session.game.opening?.isSwapped);
    if (typed && isSwapped !== wasSwapped) byId(`name-${other(typed)}`).focus();
  });
}
