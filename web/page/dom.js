// Making and finding elements. Text goes in only as text nodes, so none of it can become markup.

/** @typedef {Record<string, string | number>} Attributes */

/** @type {<E extends Element>(element: E, attributes: Attributes, children: (Node | string)[]) => E} */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** @type {(attributes: Attributes, action: () => unknown, ...children: (Node | string)[]) => HTMLElement} */
export function button(attributes, action, ...children) {
  const made = html('button', { type: 'button', ...attributes }, ...children);
  made.addEventListener('click', action);
  return made;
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
 * Sets text only if it differs, as a screen reader would read it out again.
 * @type {(id: string, text: string) => void}
 */
export function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** @type {(actions: Record<string, (event: MouseEvent) => unknown>) => void} By the id of a button. */
export function onClick(actions) {
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener('click', action);
}

/** @type {(shown: Record<string, unknown>) => void} By id. */
export function show(shown) {
  for (const [id, isShown] of Object.entries(shown)) byId(id).hidden = !isShown;
}

export const blur = () => document.activeElement instanceof HTMLElement && document.activeElement.blur();

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  const element = byId('toast');
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => element.replaceChildren(), 4000 + 50 * text.length);
}

/** The engine speaks of the command line's options, for which the page has fields. @param {unknown} error */
export function sentence(error) {
  const text = (error instanceof Error ? error.message : String(error))
    .replace(/; [^;]*--column.*/, '; keep only the column of the moves')
    .replace(/--(notation|game) /g, 'the $1 ')
    .replace(/^bad k '.*'; expected/, '“In a row” needs');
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
  const isTall = isNew && card.offsetHeight > byId('panel').clientHeight;
  if (isNew) card.scrollIntoView({ block: isTall ? 'start' : 'nearest' });
}

/** Shows why something was refused, in sight. @type {(id: string, error: unknown) => void} */
export function showError(id, error) {
  say(id, sentence(error));
  byId(id).scrollIntoView({ block: 'nearest' });
}
