// Making and finding elements. Text goes in only as text nodes, so none of it can become markup.

/** @typedef {Record<string, string | number | boolean>} Attributes */
/** @typedef {Node | string | false | null | undefined} Child The last three stand for none. */

/** @param {Child[]} children */
const nodesOf = (children) =>
  children.flatMap((child) => (!child ? [] : typeof child === 'string' ? new Text(child) : child));

/** @type {<E extends Element>(element: E, attributes: Attributes, children: Child[]) => E} */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...nodesOf(children));
  return element;
}

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** @type {(attributes: Attributes, onclick: (event: MouseEvent) => unknown, ...children: Child[]) => HTMLElement} */
export const button = (attributes, onclick, ...children) =>
  Object.assign(html('button', attributes, ...children), { onclick });

/** @type {(parent: Element, children: Node[]) => void} */
function morph(parent, children) {
  const olds = [...parent.childNodes];
  for (const old of olds.slice(children.length)) old.remove();
  for (const [index, fresh] of children.entries()) {
    const old = olds[index];
    if (!old) parent.append(fresh);
    else if (old instanceof HTMLElement && fresh instanceof HTMLElement && old.tagName === fresh.tagName) {
      for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of fresh.attributes)
        if (old.getAttribute(name) !== value) old.setAttribute(name, value);
      old.onclick = fresh.onclick;
      morph(old, [...fresh.childNodes]);
    } else if (!old.isEqualNode(fresh)) old.replaceWith(fresh);
  }
}

/**
 * Gives an element these children, but keeps those that it can, so that no redrawing takes a click or the focus away.
 * @type {(id: string, ...children: Child[]) => void}
 */
export const update = (id, ...children) => morph(byId(id), nodesOf(children));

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

/** A screen reader does not read it out again unless it differs. @type {(id: string, text: string) => void} */
export const say = (id, text) => update(id, text);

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
    .replace(/ at line 1 column \d+$/, '')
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

/** @type {(name: string, contents: BlobPart) => void} */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: 'application/octet-stream' }));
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
  if (isNew && !document.body.ariaBusy) card.scrollIntoView({ block: 'start' });
}

/** Shows why something was refused, in sight. @type {(id: string, error: unknown) => void} */
export function showError(id, error) {
  say(id, sentence(error));
  byId(id).scrollIntoView({ block: 'nearest' });
}
