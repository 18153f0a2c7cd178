// Making and finding elements. Text goes in only as text nodes, so none of it can become markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * @template {Element} [E=HTMLElement]
 * @param {string} id
 * @param {new () => E} [kind]
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`the page has no fitting #${id}`);
  return /** @type {E} */ (/** @type {Element} */ (element));
}

/**
 * Replaces a list's items, and keeps the keyboard's place among their buttons by `data-ply`.
 * @param {Element} list
 * @param {Node[]} items
 */
export function refill(list, items) {
  const focused = list.querySelector(':focus')?.getAttribute('data-ply');
  list.replaceChildren(...items);
  const successor = focused && list.querySelector(`[data-ply="${focused}"]`);
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

/**
 * Sets text only if it differs, as a screen reader would read it out again.
 * @param {Element} element
 * @param {string} text
 */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  const element = byId('toast');
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => element.replaceChildren(), 4000 + 50 * text.length);
}

/** @param {unknown} error */
export function sentence(error) {
  const text = error instanceof Error ? error.message : String(error);
  return `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.$/, '')}.`;
}

/**
 * Not `disabled`, which would throw the keyboard's focus off the button.
 * @type {(id: string, isEnabled: boolean) => void}
 */
export const enable = (id, isEnabled) => byId(id).setAttribute('aria-disabled', String(!isEnabled));

/** @param {unknown} error */
export const complain = (error) => toast(sentence(error));

/** @type {(name: string, text: string) => void} */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: 'text/plain' }));
  html('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Shows or hides a card, and brings it into sight as it appears.
 * @type {(id: string, isShown: boolean) => void}
 */
export function showCard(id, isShown) {
  const card = byId(id);
  const isNew = isShown && card.hidden;
  card.hidden = !isShown;
  if (isNew) reveal(id);
}

/** Scrolls the panel to a card, or to its top if it is too tall. @param {string} id */
function reveal(id) {
  byId(id).scrollIntoView({
    block: byId(id).offsetHeight > byId('panel').clientHeight ? 'start' : 'nearest',
  });
}
