// Tells the ids and classes that a developer wrote from those that a build or a page load made up.
import { comesAndGoes } from './passing-attributes.ts';

const toolPrefix =
  /^(css|sc|jsx|svelte|radix|headlessui|emotion|ember|yui|rc|react-aria|base-ui)[-_]/i;

function isGibberish(word: string): boolean {
  const shortHumps = word.match(/[A-Z][a-z]?(?![a-z])/g)?.length ?? 0;
  const isMixed = /[a-z]/.test(word) && shortHumps >= 2;
  return isMixed || word.split(/(?=[A-Z])/).some((part) => /[^aeiouy]{5}/i.test(part));
}

/** A digit is enough: counters such as `field-3` move when something is added before them. */
export function looksGenerated(name: string): boolean {
  if (!/^[A-Za-z][A-Za-z_-]*$/.test(name) || name.length > 60) return true;
  const isCssModule = /[^_]_[A-Za-z]+__[\w-]{5,6}$|___[\w-]{5}$/.test(name);
  return isCssModule || toolPrefix.test(name) || name.split(/[-_]+/).some(isGibberish);
}

/** For values that are written on purpose, such as test ids, which may well hold a small number. */
export function holdsGeneratedKey(value: string): boolean {
  return /\d{4}|(?=[a-z]*\d[a-z]+\d)[a-z\d]{6}|[:«_]r_?[a-z\d]{1,3}[:»_]/i.test(value);
}

const state =
  /(^|[-_])(is|has|ng|active|hover(ed)?|focus(ed)?|selected|checked|open(ed)?|closed|expanded|collapsed|disabled|enabled|visible|hidden|show(n|ing)?|current|dirty|touched|(in)?valid|error|loading|blank|empty|drag(ging|ged)|highlighted|changed|editing|completed|pressed)($|[-_])/i;
/** These also begin words that are run together, as in `activeline` and `selectednode`. */
const stateStem = /(^|[-_])(active|selected|focus(?!able)|hover(?!able)|current|highlight)/i;
/** Where the caret is. `caret-down` is a picture of an arrow. */
const caret = /(^|[-_])(cursor|caret(?![-_](up|down|left|right))|selection|matching)/i;
const utility =
  /^([mp][trblxyse]?|[wh]|d|min|max|text|bg|font|flex|grid|gap|items|justify|self|border|rounded|shadow|block|inline|relative|absolute|fixed|overflow|cursor|transition|col|clearfix|pull|float|truncate|group|animate|duration|ease|transform|opacity|space|leading|tracking|whitespace|ring|outline|inset|shrink|grow|sticky)($|-)/;

export function isStateClass(name: string): boolean {
  const words = name.replaceAll(/(?<=[a-z])(?=[A-Z])/g, '-');
  return state.test(words) || stateStem.test(words) || caret.test(words);
}

/** The classes that say what an element is, the most particular first. */
export function stableClasses(element: Element): string[] {
  return [...element.classList]
    .filter((name) => !looksGenerated(name) && !isStateClass(name) && !utility.test(name))
    .filter((name) => !comesAndGoes(name))
    .toSorted((a, b) => b.length - a.length)
    .slice(0, 3);
}
