// The board: a picture, under a grid of buttons for the pointer, the keyboard and screen readers.

import * as art from './art.js';
import { CELL, centre, range, stone } from './art.js';
import { blur, byId, html, svg } from './dom.js';
import { cellName, coordinates, gameTitle, sideAfter, sideName, spokenScore } from './names.js';
import { devices } from './presses.js';

/** @typedef {{cell: string, shape: SVGElement, note: string}} Mark The note is for screen readers. */

/** @param {string} id One of the picture's layers. */
const layer = (id) => byId(id, SVGElement);

/** @type {Record<string, [number, number] | undefined>} */
const KEY_STEPS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
};

/** A finger covers a narrower point, so a tap on one only aims. */
const SMALL_POINT_PX = 36;

export class Board {
  /** @type {(cell: string) => void} Takes the chosen move while a puzzle is set. */
  onPuzzleMove = () => {};
  /** @type {{lines: Line[], marks: Mark[], better?: string}} Scores of first moves, threats, and a review's move. */
  #shown = { lines: [], marks: [] };
  /** @type {Place | null} The small point that waits for a second tap. */
  #pending = null;
  #numbers = byId('numbers', HTMLInputElement);
  #root = byId('board');
  #session;
  #editor;
  /** The rules that the board was built for. */
  #built = '';
  /** @type {HTMLElement[][]} By row from the bottom, then by column. */
  #buttons = [];
  /** @type {Place | null} */
  #aim = null;
  /** @type {View | null} */
  #drawn = null;

  /**
   * @param {Session} session
   * @param {Editor} editor
   */
  constructor(session, editor) {
    this.#session = session;
    this.#editor = editor;
    session.watch(() => this.#draw());
    // A click leaves the focus off the board, so that the arrow keys go on stepping through the game.
    this.#root.onmousedown = (event) => {
      event.preventDefault();
      blur();
    };
  }

  /** The position that is drawn. */
  get view() {
    return this.#editor.isOpen ? this.#editor.view : this.#session.view;
  }

  /** The name of the point that waits for a second tap. */
  get pending() {
    return this.#pending && cellName(this.#pending.column, this.#pending.row);
  }

  get #hasGravity() {
    return this.view.rules.family === 'connect4';
  }

  /** The stones of the engine's line that lie on the board. */
  get #line() {
    const preview = this.#session.pointed ?? this.#session.preview;
    return preview?.cells.slice(0, preview.count) ?? [];
  }

  /** @param {{lines?: Line[], marks?: Mark[], better?: string}} change */
  show(change) {
    Object.assign(this.#shown, change);
    this.#overlay();
  }

  /** Plays the point that waits for a second tap. */
  confirm = () => this.#pending && this.play(this.#pending);

  /** Readies the board for the keyboard, after a button or a dialog. */
  welcome = () => devices.last === 'keys' && this.focus();

  focus() {
    const current = this.#buttons.flat().find((button) => button.tabIndex === 0);
    current?.focus({ preventScroll: true });
  }

  /** @type {(place: Place, isOnlyAimed?: boolean) => void} */
  play = (place, isOnlyAimed = false) => {
    this.#pending = isOnlyAimed ? place : null;
    this.#session.announce();
    if (isOnlyAimed) return;
    if (this.#editor.isOpen) return this.#editor.place(place);
    this.#session.play(() => {
      const [{ view, activity }, cell] = [this.#session, this.#legalCell(place)];
      if (cell && activity === 'puzzle') this.onPuzzleMove(cell);
      if (cell) return activity === 'puzzle' ? null : cell;
      if (this.#hasGravity) throw new Error(`column ${place.column + 1} is full`);
      const name = cellName(place.column, place.row);
      const [noun, foul] = [view.rules.family === 'tictactoe' ? 'cell' : 'point', view.forbidden[name]];
      throw new Error(`${noun} ${name} is ${foul ? `forbidden: ${foul}` : 'taken'}`);
    });
  };

  /** @param {Place} place */
  #legalCell({ column, row }) {
    const name = cellName(column, row);
    if (this.#editor.isOpen) return name;
    return this.view.legal.find((cell) =>
      this.#hasGravity ? coordinates(cell).column === column : cell === name,
    );
  }

  #draw() {
    const view = this.view;
    const isSameGame = this.#built === JSON.stringify(view.rules);
    if (!isSameGame) this.#build();
    if (view !== this.#drawn) {
      this.#placeStones(isSameGame && view.moves.length - 1 === this.#drawn?.moves.length);
      [this.#drawn, this.#pending] = [view, null];
    }
    const { activity, isWaiting, preview } = this.#session;
    this.#root.classList.toggle('open', !view.result && !isWaiting);
    this.#root.dataset.meaning = `${[this.#built, activity, isWaiting, Boolean(preview)]}`;
    this.#showOpening();
    this.#overlay();
    this.#showGhost();
  }

  #build() {
    const { rules } = this.view;
    const hadFocus = this.#root.contains(document.activeElement);
    const { left, right, top, bottom } = art.margins(rules);
    const [width, height] = [rules.width * CELL + left + right, rules.height * CELL + top + bottom];
    const { back, front } = art.scenery(rules);
    layer('behind').replaceChildren(...back);
    layer('before').replaceChildren(...front);
    layer('picture').setAttribute('viewBox', `${-left} ${-top} ${width} ${height}`);

    const rowCount = this.#hasGravity ? 1 : rules.height;
    this.#buttons = range(rowCount).map((row) =>
      range(rules.width).map((column) => this.#button({ column, row })),
    );
    this.#buttons[rowCount >> 1][rules.width >> 1].tabIndex = 0;
    const rows = this.#buttons.map((buttons) =>
      html('div', { role: 'row' }, ...buttons.map((button) => html('div', { role: 'gridcell' }, button))),
    );
    byId('grid').replaceChildren(...rows.reverse());
    byId('grid').ariaLabel = `${gameTitle(rules)} board`;
    const [above, below] = this.#hasGravity ? [0, 0] : [top, bottom];
    const insets = [above / height, right / width, below / height, left / width];
    byId('grid').style.inset = insets.map((share) => `${share * 100}%`).join(' ');

    this.#root.className = rules.family;
    const page = document.documentElement;
    page.dataset.family = rules.family;
    page.style.setProperty('--aspect', String(width / height));
    page.style.setProperty('--columns', String(width / CELL));
    this.#aim = null;
    this.#built = JSON.stringify(rules);
    if (hadFocus) this.focus();
  }

  /** @param {Place} place */
  #button(place) {
    const name = this.#hasGravity ? place.column + 1 : cellName(place.column, place.row);
    const button = html('button', { type: 'button', tabindex: -1, 'data-place': name });
    button.onclick = () => {
      const isSmall = devices.last === 'touch' && !this.#hasGravity && button.offsetWidth < SMALL_POINT_PX;
      const isOpen = Boolean(this.#legalCell(place)) && !this.#session.isWaiting;
      this.play(place, isSmall && isOpen && this.#pending !== place);
    };
    button.onpointerenter = (event) => this.#showGhost(event.pointerType === 'touch' ? null : place);
    button.onpointerleave = button.onblur = () => this.#showGhost(null);
    button.onfocus = () => {
      for (const each of this.#buttons.flat()) each.tabIndex = each === button ? 0 : -1;
      if (button.matches(':focus-visible')) this.#showGhost(place);
    };
    button.onkeydown = (event) => {
      const step = KEY_STEPS[event.key];
      if (!step || event.altKey || event.metaKey) return;
      event.preventDefault();
      const row = nearest(this.#buttons, place.row + step[1]);
      nearest(row, place.column + step[0]).focus();
    };
    return button;
  }

  /** @param {boolean} isNextMove */
  #placeStones(isNextMove) {
    const { rules, moves, winningCells: line, forbidden, stones } = this.view;
    const last = moves.at(-1);
    const place = (/** @type {[string, Side]} */ [cell, side]) => {
      const element = this.#at(cell, stone(rules.family, side));
      element.classList.toggle('arriving', isNextMove && cell === last);
      element.classList.toggle('faded', line.length > 0 && !line.includes(cell));
      element.style.setProperty('--fall', `${-centre(rules, cell).y - CELL / 2}px`);
      return element;
    };
    layer('stones').replaceChildren(...Object.entries(stones).map(place));
    const marks = Object.keys(forbidden).map((cell) => this.#at(cell, art.forbiddenMark()));
    if (last && !line.includes(last)) {
      const radius = { connect4: 40, tictactoe: 45, gomoku: 17, renju: 17 }[rules.family];
      const box = { x: -radius, y: -radius, width: 2 * radius, height: 2 * radius };
      const rx = rules.family === 'tictactoe' ? 10 : radius;
      marks.push(this.#at(last, svg('rect', { class: `last ${stones[last]}`, ...box, rx })));
    }
    marks.push(...line.map((cell) => this.#at(cell, svg('circle', { class: 'winner', r: 43 }))));
    layer('marks').replaceChildren(...marks);
  }

  /** @type {(cell: string, shape: SVGElement) => SVGElement} */
  #at(cell, shape) {
    if (cell === 'pass') return svg('g');
    const { x, y } = centre(this.view.rules, cell);
    return svg('g', { transform: `translate(${x} ${y})` }, shape);
  }

  /** The zone of the next stone, and the offers until one is kept. */
  #showOpening() {
    const { rules, legal, opening } = this.view;
    const turn = this.#session.opening;
    const barred = turn?.task === 'place' ? legal.filter((cell) => !turn.cells.includes(cell)) : [];
    const offers = turn && this.#line.length === 0 ? (opening?.offers ?? []) : [];
    layer('opening').replaceChildren(
      ...(turn && barred.length > 0 ? [art.veil(rules, turn.cells, barred)] : []),
      ...offers.map((cell, index) => this.#at(cell, art.offerMark(rules.family, index))),
    );
  }

  #showGhost(pointed = this.#aim) {
    this.#aim = pointed;
    const { rules, toMove } = this.view;
    const aim = this.#line.length > 0 || this.#editor.isOpen ? this.#pending : (this.#pending ?? this.#aim);
    const { isWaiting, opening } = this.#session;
    const legal = aim && !isWaiting && this.#legalCell(aim);
    const cell = legal && (opening?.cells.includes(legal) ?? true) && legal;
    layer('ghost').setAttribute('class', this.#pending ? 'ghost aimed' : 'ghost');
    layer('ghost').replaceChildren(...(cell ? [this.#at(cell, stone(rules.family, toMove))] : []));
    if (!cell || !this.#pending) return;
    // The finger hides the point, so lines lead to it from the edges.
    const { x, y } = centre(rules, cell);
    const d = `M0 ${y}H${rules.width * CELL}M${x} 0V${rules.height * CELL}`;
    layer('ghost').prepend(svg('path', { class: 'sights', d }));
  }

  /** Draws what lies on top of the position: numbers, threats, and a line to come, which hides the others. */
  #overlay() {
    const { view } = this;
    if (this.#built !== JSON.stringify(view.rules)) return;
    const { activity, game, node } = this.#session;
    const hasLine = this.#line.length > 0;
    const played = this.#numbers.checked ? view.moves : [];
    const numbered = hasLine ? this.#line : played;
    const before = hasLine ? node.ply : 0;
    const sideOf = (/** @type {number} */ index) => sideAfter(game, before + index);
    layer('foreseen').replaceChildren(
      ...this.#line.map((cell, index) => this.#at(cell, stone(view.rules.family, sideOf(index)))),
    );
    const labels = (activity === 'game' && !hasLine && node.notes.markup?.labels) || [];
    const isFork = node.children.length > (node === game.end ? 0 : 1);
    const branches = activity === 'game' && !hasLine && isFork ? node.children : [];
    layer('notes').replaceChildren(
      ...branches.map(({ cell }, index) => this.#at(cell, art.branchMark(index === 0 && node !== game.end))),
      ...labels.map(([cell, text]) => this.#at(cell, art.labelMark(text))),
      ...numbered.map((cell, index) =>
        this.#at(cell, art.numberMark(before + index + 1, sideOf(index), index + 1 === numbered.length)),
      ),
      ...(hasLine ? [] : this.#shown.marks).map(({ cell, shape }, _, marks) => {
        // Where both sides have a mark, they stand side by side.
        const shared = marks.filter((mark) => mark.cell === cell);
        const shift = shared[0].shape === shape ? -20 : 20;
        const transform = shared.length > 1 ? `translate(${shift} ${shift}) scale(0.7)` : '';
        return this.#at(cell, svg('g', { transform }, shape));
      }),
    );
    this.#root.classList.toggle('numbered', !hasLine && played.length > 0);
    this.#root.classList.toggle('foreseeing', hasLine);
    this.#annotate();
  }

  #annotate() {
    const { lines, marks, better } = this.#shown;
    const turn = this.#session.opening;
    const advised = this.#session.hint?.cell ?? better;
    this.#buttons.forEach((buttons, row) =>
      buttons.forEach((button, column) => {
        const cell = this.#legalCell({ column, row });
        const rank = lines.findIndex((line) => line.moves[0] === cell);
        const score = lines[rank]?.score;
        const isAdvised = Boolean(cell) && cell === advised;
        const isOffered = Boolean(cell && turn && this.view.opening?.offers.includes(cell));
        const isHere = (/** @type {Mark} */ mark) =>
          this.#hasGravity ? coordinates(mark.cell).column === column : mark.cell === cellName(column, row);
        const notes = [
          this.#describe({ column, row }),
          ...marks.filter(isHere).map(({ note }) => note),
          score && spokenScore(score),
          isAdvised && 'suggested',
          isOffered && 'offered',
        ];
        button.setAttribute('aria-label', notes.filter(Boolean).join(', '));
        button.setAttribute('aria-disabled', String(!cell));
        button.classList.toggle('offered', isOffered);
        button.classList.toggle('advised', isAdvised);
        button.title = score ? spokenScore(score) : (this.view.forbidden[cellName(column, row)] ?? '');
        button.nextSibling?.remove();
        if (score) button.after(art.badge(score, rank === 0));
      }),
    );
  }

  /** @param {Place} place */
  #describe({ column, row }) {
    const view = this.view;
    const stoneAt = (/** @type {string} */ cell) => {
      const side = view.stones[cell];
      const last = cell === view.moves.at(-1) ? ' (last move)' : '';
      const note = view.winningCells.includes(cell) ? ' (winning line)' : last;
      const number = this.#numbers.checked ? view.moves.indexOf(cell) + 1 : 0;
      return side && sideName(view, side) + (number ? ` ${number}` : '') + note;
    };
    if (this.#hasGravity) {
      const discs = range(view.rules.height)
        .map((level) => stoneAt(cellName(column, level)))
        .filter(Boolean);
      return `Column ${column + 1}, ${discs.length > 0 ? `from the bottom ${discs.join(' ')}` : 'empty'}`;
    }
    const cell = cellName(column, row);
    return `${cell}, ${stoneAt(cell) ?? (view.forbidden[cell] ? `forbidden, ${view.forbidden[cell]}` : 'empty')}`;
  }
}

/** @type {<T>(items: T[], index: number) => T} */
const nearest = (items, index) => items[Math.max(0, Math.min(items.length - 1, index))];
