import { expect, test } from 'vitest';
import { judge, type ReadRows } from './judge.ts';
import { fill, maskWord, type Pixels, wordsOf } from './pixels.ts';

test.for(Array.from({ length: 40 }, (_, seed) => seed + 1))(
  'strips give the result and the picture that the whole image gives, seed %i',
  async (seed) => {
    let state = seed * 7919;
    const below = (max: number) => (state = (state * 48_271) % 2_147_483_647) % max;
    const box = () => ({
      x: below(40),
      y: below(420),
      width: 1 + below(3) ** 3,
      height: 1 + below(6) ** 3,
    });
    function image(height: number): Pixels {
      const made = { width: 40, height, data: new Uint8Array(160 * height).fill(255) };
      for (let count = 0; count < 25; count++) {
        const grey = 255 - [4, 12, 30, 90, 200][below(5)]!;
        fill(
          wordsOf(made),
          made,
          box(),
          below(40) === 0 ? maskWord : 0xff_00_00_00 + grey * 0x1_01_01,
        );
      }
      // A soft edge that runs down through every strip.
      for (let y = below(99); y < height; y++)
        fill(
          wordsOf(made),
          made,
          { x: seed - 1, y, width: 1, height: 1 },
          0xff_f0_f0_e0 + below(30),
        );
      return made;
    }
    const images = { expected: image(420), actual: image(seed % 3 ? 420 : 250 + below(300)) };
    const read: ReadRows = async (side, [top, bottom]) => {
      const data = images[side].data.slice(top * 160, bottom * 160);
      return { data, width: 40, height: data.length / 160 };
    };
    const given = { ...images, masks: [box()], threshold: 0, draw: true };
    const whole = await judge(given, read);
    expect(whole.differs).toBe(true);
    expect(await judge(given, read, 1)).toEqual(whole);
  },
);
