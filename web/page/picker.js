// The fields that choose a game and its rules, for New game and for Open.

import { icon } from './art.js';
import { byId } from './dom.js';
import { SIDES } from './names.js';

/** @param {HTMLElement} place */
export function rulesPicker(place) {
  place.append(byId('picker', HTMLTemplateElement).content.cloneNode(true));
  const inputs = [...place.querySelectorAll('input')];
  const families = inputs.filter(({ name }) => name === 'family');
  const [width, height, k] = inputs.filter(({ type }) => type === 'number');
  const [rule] = place.querySelectorAll('select');
  const [details] = place.querySelectorAll('details');

  /** @param {{family: string, width: number, height: number, k: number, rule: string}} rules */
  function fill(rules) {
    for (const family of families) family.checked = family.value === rules.family;
    [width.valueAsNumber, height.valueAsNumber, k.valueAsNumber] = [rules.width, rules.height, rules.k];
    k.disabled = rules.family === 'renju';
    rule.disabled = rules.family === 'renju' || rules.family === 'connect4';
    rule.closest('label')?.toggleAttribute('hidden', rule.disabled);
    rule.value = rule.disabled ? 'freestyle' : rules.rule;
    const usual = families.find(({ checked }) => checked)?.dataset.size;
    details.open ||= usual !== `${rules.width} ${rules.height} ${rules.k}` || rule.value !== 'freestyle';
  }

  for (const input of families) {
    const [width, height, k] = `${input.dataset.size}`.split(' ').map(Number);
    input.nextElementSibling?.append(...SIDES.map((side) => icon(/** @type {Family} */ (input.value), side)));
    input.onchange = () => fill({ family: input.value, width, height, k, rule: 'freestyle' });
  }
  const unfold = () => (details.open = true);
  // A folded field could not say what is wrong with it.
  place.addEventListener('invalid', unfold, true);
  families[0].dispatchEvent(new Event('change'));
  return {
    fill,
    unfold,
    focus: () => families.find(({ checked }) => checked)?.focus(),
    read() {
      const family = /** @type {Family} */ (families.find(({ checked }) => checked)?.value);
      const size = `${width.valueAsNumber}x${height.valueAsNumber} k ${k.valueAsNumber}`;
      return { family, game: `${family} ${size}${rule.disabled ? '' : ` rule ${rule.value}`}` };
    },
  };
}
