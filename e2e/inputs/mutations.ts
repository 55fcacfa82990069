import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';

/** What means something to one of our formats. */
const marks = [
  ...'[]{}():,;-|#&*!?"\'`\\/@=<>\t\n\r\0 '.split(''),
  '- ',
  ': ',
  '&a ',
  '*a',
  '<<: *a\n',
  '---\n',
  '{{',
  '}}',
  '{{a}}',
  '__proto__',
  'constructor',
  'null',
  '1e999',
  '-1',
  '9'.repeat(30),
  '\uFEFF',
  '\\ud800',
  '\\u0000',
  '${',
  '=>',
  '```\n',
].map((text) => Buffer.from(text));
const numbers = [
  [0, 0, 0, 0],
  [255, 255, 255, 255],
  [255, 255, 255, 127],
  [0, 0, 0, 128],
].map((bytes) => Buffer.from(bytes));

const edit = fc.record({
  place: fc.nat(9999),
  length: fc.integer({ min: 1, max: 40 }),
  kind: fc.constantFrom('insert', 'insert', 'overwrite', 'overwrite', 'remove', 'repeat', 'cut'),
  bytes: fc.oneof(fc.constantFrom(...marks), fc.constantFrom(...numbers)),
  times: fc.constantFrom(1, 1, 1, 2, 100, 5000),
});

function applyEdit(file: Buffer, { place, length, kind, bytes, times }): Buffer {
  const at = Math.floor((place / 10_000) * file.length);
  const splice = (removed: number, added: Buffer, count = 1) =>
    Buffer.concat([file.subarray(0, at), ...Array(count).fill(added), file.subarray(at + removed)]);
  if (kind === 'insert') return splice(0, bytes, times);
  if (kind === 'overwrite') return splice(bytes.length, bytes);
  if (kind === 'repeat') return splice(0, file.subarray(at, at + length), times);
  return kind === 'remove' ? splice(length, bytes, 0) : file.subarray(0, at);
}

/** A good file after a few edits: damaged, cut short, or with one part many times over. */
export const mutationsOf = (sample: Buffer | string): fc.Arbitrary<Buffer> =>
  fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) => edits.reduce(applyEdit, Buffer.from(sample)));

/** A zip file that is damaged itself, or sound but for one file in it. */
export function zipMutationsOf(zip: Buffer): fc.Arbitrary<Buffer> {
  const files = unzipSync(zip);
  const inside = Object.entries(files).map(([path, data]) =>
    mutationsOf(Buffer.from(data)).map((changed) =>
      Buffer.from(zipSync({ ...files, [path]: changed })),
    ),
  );
  return fc.oneof(mutationsOf(zip), ...inside);
}

const oddValue = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom('', '\0', '\ud800', '{{nothing}}', 'x'.repeat(200_000), 2 ** 53, -1),
  fc.constantFrom(Array(25_000).fill(1), Array(25_000).fill({})),
);

function pathsIn(value: unknown, path: string[] = []): string[][] {
  if (value === null || typeof value !== 'object') return [path];
  return [
    path,
    ...Object.entries(value).flatMap(([name, inner]) => pathsIn(inner, [...path, name])),
  ];
}

/** JSON whose text is damaged, or that is sound but for one value. */
export function jsonMutationsOf(sample: object): fc.Arbitrary<Buffer> {
  const replaced = fc
    .tuple(fc.constantFrom(...pathsIn(sample).slice(1)), oddValue)
    .map(([path, value]) => {
      const copy = structuredClone(sample);
      path.slice(0, -1).reduce((outer, name) => outer[name], copy)[path.at(-1)!] = value;
      return Buffer.from(JSON.stringify(copy));
    });
  return fc.oneof(mutationsOf(JSON.stringify(sample)), replaced, replaced);
}
