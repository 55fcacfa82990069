// Tells the ids and classes that a developer wrote from those that a build or a page load made up.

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
const utility =
  /^([mp][trblxyse]?|[wh]|d|min|max|text|bg|font|flex|grid|gap|items|justify|self|border|rounded|shadow|block|inline|relative|absolute|fixed|overflow|cursor|transition|col|clearfix|pull|float|truncate|group)($|-)/;

export const isStateClass = (name: string): boolean => state.test(name);

/** The classes that say what an element is, the most particular first. */
export function stableClasses(element: Element): string[] {
  return [...element.classList]
    .filter((name) => !looksGenerated(name) && !state.test(name) && !utility.test(name))
    .toSorted((a, b) => b.length - a.length)
    .slice(0, 3);
}
