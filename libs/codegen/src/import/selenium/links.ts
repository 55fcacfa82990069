// Selenium finds any <a> by its text. The role "link" needs an href, and has a name of its own.
import { collapse } from '@matinee/basics';
import type { TargetQuery } from '@matinee/steps';
import { literalPattern, textFilter } from '../patterns.ts';
import { plainText } from '../text.ts';

export const linkLocator = /^(link|linkText|partialLinkText)=(.+)$/s;

export function linkWith(template: string, { isWhole }: { isWhole: boolean }): TargetQuery {
  const text = plainText(template);
  if (text === undefined) {
    const words = template.includes('"') ? `'${template}'` : `"${template}"`;
    const test = isWhole ? `normalize-space()=${words}` : `contains(normalize-space(), ${words})`;
    return { css: `xpath=//a[${test}] >> visible=true` };
  }
  const words = literalPattern(collapse(text)).replaceAll(' ', String.raw`\s+`);
  const filter = textFilter(isWhole ? String.raw`^\s*${words}\s*$` : words);
  return { css: `a >> ${filter} >> visible=true` };
}
