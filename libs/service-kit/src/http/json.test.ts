import { sizeOf } from '@matinee/steps';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countValues, fewValues, parseSmallJson } from './json.ts';

test('counts as many values as parsing gives', async () => {
  await fc.assert(
    fc.asyncProperty(fc.jsonValue(), fc.nat(2), async (value, indent) => {
      const json = Buffer.from(JSON.stringify(value, undefined, indent));
      expect(await countValues(json, Infinity)).toBe(sizeOf(value).values);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a WebSocket's message is read, or refused with a cause", () => {
  const long = fc
    .constantFrom('[', '{"a":', '1,', '"\\')
    .map((part) => `[${part.repeat(fewValues + 1)}`);
  fc.assert(
    fc.property(fc.oneof(fc.json(), fc.string(), long), (text) => {
      let outcome: unknown;
      try {
        outcome = parseSmallJson(Buffer.from(text));
      } catch (error) {
        outcome = error;
      }
      const refusal = expect.objectContaining({
        message: expect.stringMatching(/not valid JSON|20,000 values|64 levels/),
      });
      expect(outcome).toEqual(outcome instanceof Error ? refusal : JSON.parse(text));
    }),
    { seed: 1, numRuns: 300 },
  );
});
