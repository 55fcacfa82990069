/** Lower-case words, with no punctuation. Scripts that use no spaces give a word for each character. */
export function wordsOf(text = ''): string[] {
  return (
    text
      .normalize('NFKC')
      .toLowerCase()
      .replaceAll(/['’]/g, '')
      .match(
        /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+/gu,
      ) ?? []
  );
}

/** The words of an id or a class, such as `saveButton` or `save-button`. */
export const partsOf = (name = ''): string[] =>
  wordsOf(name.replaceAll(/(\p{Ll})(\p{Lu})/gu, '$1 $2'));

/** From 0 to 1: halfway between how much the two share, and how much of the shorter is in the longer. */
export function overlap(first: string[], second: string[]): number {
  const [a, b] = [new Set(first), new Set(second)];
  if (a.size === 0 || b.size === 0) return 0;
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared / (a.size + b.size) + shared / Math.min(a.size, b.size) / 2;
}

export function holdsPhrase(text: string | undefined, phrase: string): boolean {
  return ` ${wordsOf(text).join(' ')} `.includes(` ${wordsOf(phrase).join(' ')} `);
}
