import { CST, Lexer } from 'yaml';
import { maxValues } from '../size.ts';
import { InvalidText } from './invalid-text.ts';

const maxScalars = 2 * maxValues;
const maxTokens = 10 * maxValues;
const scalars = new Set(['scalar', 'single-quoted-scalar', 'double-quoted-scalar', 'alias']);

/** Counts tokens before anything is built of them, as the library takes about 1 kB for each. */
export function refuseOversized(text: string): void {
  if (text.length < maxScalars) return;
  let [tokens, values] = [0, 0];
  for (const token of new Lexer().lex(text)) {
    if (scalars.has(CST.tokenType(token) ?? '')) values++;
    if (++tokens > maxTokens || values > maxScalars)
      throw InvalidText.at(
        1,
        `this is too large: a test file can hold about ${maxValues.toLocaleString('en')} values`,
      );
  }
}
