import { readFileSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { BadInput } from '@matinee/basics';
import { hasSlot, pathOfSlot, retarget } from '@matinee/heal';
import { decodeText, parseTestsText, patchText } from '@matinee/steps/text';
import { readAs, shortPath } from '../run/load/files.ts';
import { changeFingerprints } from './fingerprint-file.ts';
import type { Pending } from './pending.ts';

/** Text as bytes, in the encoding and with the byte order mark that the file had. */
function encodeLike(original: Buffer, text: string): Buffer {
  const mark = original.subarray(0, 2).toString('hex');
  if (mark === 'fffe') return Buffer.from(`\uFEFF${text}`, 'utf16le');
  if (mark === 'feff') return Buffer.from(`\uFEFF${text}`, 'utf16le').swap16();
  return Buffer.from(mark === 'efbb' ? `\uFEFF${text}` : text);
}

function says(text: string, expected: unknown): boolean {
  try {
    const tests = parseTestsText(text).map(({ test }) => test);
    return isDeepStrictEqual(JSON.parse(JSON.stringify(tests)), expected);
  } catch {
    return false;
  }
}

/** Checks that heals can be written into a test file, and gives the function that does it. */
export function preparePatch(file: string, heals: Pending[]): () => void {
  const tests = readAs(file, parseTestsText).map(({ test }) => test);
  const placed = heals.map((heal) => {
    const [test, another] = tests.filter((each) => each.name === heal.test && hasSlot(each, heal));
    const problem = another ? 'two tests have its name' : 'its step has changed since the run';
    if (!test || another) throw new BadInput(`${shortPath(file)}: heal ${heal.number}: ${problem}`);
    return { heal, test };
  });
  const patches = placed.map(({ heal, test }) => ({
    test: tests.indexOf(test),
    path: pathOfSlot(test, heal) ?? [],
    value: heal.to,
  }));
  const bytes = readFileSync(file);
  const text = patchText(decodeText(bytes), patches, /\.json$/i.test(file));
  const expected = tests.map((test) =>
    retarget(
      test,
      placed.filter((each) => each.test === test).map(({ heal }) => heal),
    ),
  );
  if (!says(text, expected))
    throw new BadInput(
      `${shortPath(file)}: a healed target is shared through a YAML anchor. Change it by hand.`,
    );
  return () => {
    writeFileSync(file, encodeLike(bytes, text));
    changeFingerprints(file, (_name, stored) => stored);
  };
}
