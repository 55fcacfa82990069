import type { TargetQuery } from '@matinee/steps';

const generatedId =
  /\d{3}|^(ember|mui|radix|react|headlessui|ext|yui|mat|cdk|rc)[-_\d:]|:r\w+\\?:/i;
const testAttribute = /^\w*\[data-(test|qa|cy)[\w-]*=[^\]]+\]$/;

/** A CSS selector as a target. */
export function cssTarget(css: string): TargetQuery {
  const testId = /^\[data-testid=(["']?)([\w .:-]+)\1\]$/.exec(css)?.[2];
  return testId === undefined ? { css } : { testId };
}

export const attributeSelector = (name: string, value: string): string =>
  `[${name}="${value.replaceAll(/["]|\\(?!\{\{)/g, '\\$&')}"]`;

const isId = (css = ''): boolean => /^(#[\w-]+|\[id="[^"]*"\])$/.test(css);

/** How well a target is likely to outlast changes to the page. Lower is better. */
export function rank({ testId, role, label, text, css = '' }: TargetQuery): number {
  if (testId !== undefined || testAttribute.test(css)) return 0;
  if (role !== undefined || css.startsWith('a >> internal:has-text=')) return 1;
  if (isId(css)) return generatedId.test(css.slice(1)) ? 7 : 2;
  if (label !== undefined || css.startsWith('[name=')) return 3;
  if (text !== undefined) return 8;
  if (css.startsWith('xpath=')) return 6;
  return /:nth-/.test(css) ? 5 : 4;
}

/** Selenium and Puppeteer take the first match, where Matinee wants only one. */
export const firstMatch = (target: TargetQuery): TargetQuery =>
  isId(target.css) && !target.scope ? target : { ...target, nth: 0 };

/** A frame by its place in its parent, where hidden ones count too. */
export const frameAt = (index: number, parent?: TargetQuery): TargetQuery => ({
  css: `iframe, frame >> nth=${index}`,
  frame: parent,
});
