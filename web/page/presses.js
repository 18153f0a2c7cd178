// What holds for every press of the mouse, a finger or a key: it acts only on what was there when it began.
//
// A double click or tap is one press, and so is a key that is held down.

import { blur } from './dom.js';

/** The second half of a double tap comes this soon, and this near. */
const [DOUBLE_TAP_MS, DOUBLE_TAP_PX] = [400, 30];
/** A browser gives a finger's tap to a control that it missed by this much. */
const REACH_PX = [-12, 0, 12];

/** What was last pressed, and what gave the focus to its holder: `keys`, or the type of a pointer. */
export const devices = { last: '', focus: '' };

/** @param {unknown} target */
export const isTextField = (target) =>
  target instanceof Element && target.matches('textarea, input:is([type=text], [type=number])');

/** @param {Element} element */
const controlOf = (element) =>
  element.closest('#board') ?? element.closest('.ply, button, label, summary') ?? element;

/** A button that says something else is another button. The board says what it is for. @param {Element} control */
const meaningOf = (control) =>
  control.matches('.ply, button') ? control.textContent : control.getAttribute('data-meaning');

function guardPointer() {
  let down = { x: NaN, y: NaN, time: 0, isQuick: false, controls: new Map() };
  /** The controls, with their meanings, that the press under way may act on. */
  let allowed = down.controls;
  const isNear = (/** @type {MouseEvent} */ { x, y }) => Math.hypot(x - down.x, y - down.y) < DOUBLE_TAP_PX;

  /** @param {PointerEvent} event */
  function begin(event) {
    const { x, y, timeStamp: time, pointerType, target } = event;
    const near = REACH_PX.flatMap((dx) => REACH_PX.map((dy) => document.elementFromPoint(x + dx, y + dy)));
    const controls = [target, ...near].filter((each) => each instanceof Element).map(controlOf);
    const isQuick = pointerType === 'touch' && isNear(event) && time - down.time < DOUBLE_TAP_MS;
    down = { x, y, time, isQuick, controls: new Map(controls.map((each) => [each, meaningOf(each)])) };
    devices.last = pointerType;
  }

  /** @param {MouseEvent} event */
  function guard(event) {
    const { target, detail, type } = event;
    // Keys and screen readers click without a pointer.
    if (detail === 0 || !isNear(event) || !(target instanceof Element)) return;
    if (detail === 1 && !down.isQuick) allowed = down.controls;
    const control = controlOf(target);
    if (allowed.get(control) !== meaningOf(control)) {
      event.preventDefault();
      event.stopPropagation();
    }
    // A button that kept the focus after a click would be pressed again by Enter.
    if (type === 'click' && !control.closest('dialog')) target.closest('button')?.blur();
  }

  document.addEventListener('pointerdown', begin, true);
  document.addEventListener('mousedown', guard, true);
  document.addEventListener('click', guard, true);
}

function guardKeys() {
  /** @type {EventTarget | null} */
  let first = null;

  /** @param {KeyboardEvent} event */
  function guard(event) {
    const { key, repeat, target } = event;
    devices.last = 'keys';
    if (!repeat) first = target;
    const isSteppingOrTyping = target === first && (isTextField(target) || /^[,.urzy]$/.test(key));
    if (!repeat || isSteppingOrTyping || /^(Tab|Arrow|Page)/.test(key)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  document.addEventListener('keydown', guard, true);
}

export function guardPresses() {
  guardPointer();
  guardKeys();
  document.addEventListener('focusin', () => (devices.focus = devices.last));
  // Nor does a switch or a list keep the keys, once the pointer has set it.
  document.addEventListener('change', ({ target }) => {
    const isLoose = target instanceof Element && !target.closest('dialog') && !isTextField(target);
    if (isLoose && devices.last !== 'keys') blur();
  });
}
