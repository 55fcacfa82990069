import { styleText } from 'node:util';

export function paint(style: Parameters<typeof styleText>[0], text: string): string {
  // Given a list, Node 20 doesn't check whether the stream takes colours.
  return [style]
    .flat()
    .reduce((inner, one) => styleText(one, inner, { stream: process.stdout }), text);
}

/** Text from a test or a page must not steer the terminal, or pose as a line of the report or a CI system's command. */
export function oneLine(text: string): string {
  return text
    .replaceAll(/[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]+/gu, ' ')
    .replace(/^\s*::/, ': :')
    .replaceAll(/##(?=\w*\[)/g, '# #');
}
