// The fields that choose a game and its rules, for New game and for Open.

import { ask } from './api.js';
import { icon } from './art.js';
import { byId } from './dom.js';
import { FAMILIES, SIDES, gameDetails } from './names.js';

/** The engine's rules for each named game, by its name. @returns {Promise<Record<string, Rules>>} */
export async function usualRules() {
  const entry = async (/** @type {string} */ game) => [game, (await ask('tree', { game })).rules];
  return Object.fromEntries(await Promise.all(Object.keys(FAMILIES).map(entry)));
}

/**
 * @param {HTMLElement} place
 * @param {Record<string, Rules>} usual
 */
export function rulesPicker(place, usual) {
  place.append(byId('picker', HTMLTemplateElement).content.cloneNode(true));
  const inputs = [...place.querySelectorAll('input')];
  const families = inputs.filter(({ name }) => name === 'family');
  const [width, height, k] = inputs.filter(({ type }) => type === 'number');
  const [rule] = place.querySelectorAll('select');
  const [details] = place.querySelectorAll('details');

  /** @param {Rules} rules */
  function fill(rules) {
    for (const family of families) family.checked = family.value === rules.family;
    [width.valueAsNumber, height.valueAsNumber, k.valueAsNumber] = [rules.width, rules.height, rules.k];
    k.disabled = rules.family === 'renju';
    rule.disabled = rules.family === 'renju' || rules.family === 'connect4';
    rule.closest('label')?.toggleAttribute('hidden', rule.disabled);
    rule.value = rules.rule;
    details.open ||= gameDetails(rules) !== gameDetails(usual[rules.family]);
  }

  for (const input of families) {
    const rules = usual[input.value];
    input.nextElementSibling?.append(...SIDES.map((side) => icon(rules.family, side)));
    input.onchange = () => fill(rules);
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
