import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { invalidInput } from '../validation.ts';

/** Reads UTF-8, or UTF-16 with a byte order mark. Anything else is refused rather than guessed. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    const message = 'this is not UTF-8 text. Save it as UTF-8 (in a spreadsheet, "CSV UTF-8").';
    throw invalidInput(message);
  }
}
