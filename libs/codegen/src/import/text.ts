import { escapeTemplate, expand, namesUsedBy } from '@matinee/steps';

/** Words, or a variable between them. */
export type Piece = string | { variable: string };

/** The template for some pieces. There is none for a backslash just before a variable. */
export function templateOf(pieces: Piece[]): string | undefined {
  let template = '';
  let words = '';
  for (const piece of pieces) {
    if (typeof piece === 'string') words += piece;
    else if (words.endsWith('\\')) return undefined;
    else {
      template += `${escapeTemplate(words)}{{${piece.variable}}}`;
      words = '';
    }
  }
  return template + escapeTemplate(words);
}

/** The text of a template that reads no variable. */
export function plainText(template: string): string | undefined {
  const names = namesUsedBy((lookup) => expand(template, lookup));
  return names.length === 0 ? expand(template, String) : undefined;
}

export const backslashBeforeVariable = "A backslash can't come just before a variable";
