// The list of moves, each of which leads to its position.

/** @import { Session } from './session.js' */

import { icon } from './art.js';
import { byId, html, refill } from './dom.js';
import { sideAfter, sideName, spokenMove } from './names.js';

export class MoveList {
  #session;
  /** @type {Map<number, {sign: string, words: string}>} By the move's number. */
  #signs = new Map();

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    /** @type {Record<string, () => number>} */
    const targets = {
      first: () => 0,
      back: () => session.view.ply - 1,
      forward: () => session.view.ply + 1,
      last: () => session.view.steps.length,
    };
    for (const [id, target] of Object.entries(targets)) byId(id).onclick = () => session.goTo(target);
    session.watch(() => this.#draw());
  }

  /** @param {Map<number, {sign: string, words: string}>} signs */
  showSigns(signs) {
    const isChanged = signs.size !== this.#signs.size;
    this.#signs = signs;
    if (isChanged) this.#draw();
  }

  #draw() {
    const { view, isAtEnd } = this.#session;
    const items = view.steps.map(({ label }, index) => {
      const [number, side] = [index + 1, sideAfter(view, index)];
      const fault = this.#signs.get(number);
      const spoken = [`Move ${number}`, sideName(view, side), spokenMove(view, label), fault?.words];
      const button = html(
        'button',
        {
          type: 'button',
          'data-ply': number,
          'aria-label': spoken.filter(Boolean).join(', '),
          'aria-current': String(number === view.ply),
          // One stop for the Tab key; the buttons above the list step through it.
          tabindex: number === Math.max(1, view.ply) ? 0 : -1,
          class: number > view.ply ? 'undone' : '',
        },
        html('small', {}, String(number)),
        icon(view.rules.family, side),
        label,
        html('span', { class: 'sign' }, fault?.sign ?? ''),
      );
      button.onclick = () => this.#session.goTo(() => number);
      return html('li', {}, button);
    });
    const list = byId('moves');
    refill(list, items);
    const current = items[view.ply - 1];
    list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
    byId('no-moves').hidden = items.length > 0;
    for (const id of ['first', 'back']) byId(id).setAttribute('aria-disabled', String(view.ply === 0));
    for (const id of ['forward', 'last']) byId(id).setAttribute('aria-disabled', String(isAtEnd));
  }
}
