// The fields that choose a game and its rules, for New game and for Open.

import { icon } from './art.js';
import { byId, html } from './dom.js';
import { RULE_WORDS, SIDES, gameDetails } from './names.js';

/**
 * @param {HTMLElement} place
 * @param {Options['families']} choices
 */
export function rulesPicker(place, choices) {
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
    const { usual, longestSide, lengths, rules: names } = choices[rules.family];
    width.max = height.max = `${longestSide}`;
    [k.min, k.max] = lengths.map(String);
    k.disabled = k.min === k.max;
    rule.replaceChildren(...names.map((name) => html('option', { value: name }, RULE_WORDS[name] ?? name)));
    rule.disabled = names.length === 1;
    rule.closest('label')?.toggleAttribute('hidden', rule.disabled);
    rule.value = rules.rule;
    details.open ||= gameDetails(rules) !== gameDetails(usual);
  }

  for (const input of families) {
    const rules = choices[/** @type {Family} */ (input.value)].usual;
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
      return { family, game: `${family} ${size} rule ${rule.value}` };
    },
  };
}
