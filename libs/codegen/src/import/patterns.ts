// Other tools find text inside a word too, which takes a regular expression here.
import { escapeTemplate } from '@matinee/steps';
import { plainText } from './text.ts';

/** The source of a regular expression that finds exactly this text. */
export const literalPattern = (text: string): string =>
  text.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** A check for any part of a text. A variable's value can't go into a pattern, so that stays a `value`. */
export function anyPart(template: string): { value: string } | { matches: string } {
  const text = plainText(template);
  return text ? { matches: escapeTemplate(literalPattern(text)) } : { value: template };
}

/** The part of a selector that keeps the matches whose text fits a regular expression. */
export const textFilter = (source: string, flags = ''): string =>
  escapeTemplate(
    `internal:has-text=/${source.replaceAll(/\\.|(["'`>/])/gs, (all, mark?: string) => (mark ? `\\${mark}` : all))}/${flags}`,
  );
