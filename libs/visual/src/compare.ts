import { checkSize, decode, measureImage } from './images.ts';
import type { Judgement } from './judge.ts';
import type { Rectangle, Size } from './pixels.ts';
import { judgeOffThread } from './thread.ts';

interface CompareOptions {
  masks?: Rectangle[];
  /** The share of pixels that may change. By default, none. */
  threshold?: number;
  /** Whether a difference comes with its picture. */
  draw?: boolean;
}

export interface Comparison extends Omit<Judgement, 'picture'> {
  resized?: { from: Size; to: Size };
  /** A PNG. */
  diff?: Buffer;
}

/** Compares two image files, off the event loop. It rejects with `BadImage` if one can't be read. */
export async function compareImages(
  expectedFile: Buffer,
  actualFile: Buffer,
  { masks = [], threshold = 0, draw = true }: CompareOptions = {},
): Promise<Comparison> {
  const [from, to] = await Promise.all([measureImage(expectedFile), measureImage(actualFile)]);
  checkSize({ width: Math.max(from.width, to.width), height: Math.max(from.height, to.height) });
  if (expectedFile.equals(actualFile)) {
    // Its last row can be read only if the file is whole.
    await decode(actualFile, to, [to.height - 1, to.height]);
    return { differs: false, ratio: 0, regions: [], signature: '' };
  }
  const { picture, ...judgement } = await judgeOffThread(
    { expected: from, actual: to, masks, threshold, draw },
    (side, rows) =>
      side === 'expected' ? decode(expectedFile, from, rows) : decode(actualFile, to, rows),
  );
  return {
    ...judgement,
    resized: from.width === to.width && from.height === to.height ? undefined : { from, to },
    diff: picture && Buffer.from(picture),
  };
}
