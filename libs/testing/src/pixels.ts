import { execFileSync } from 'node:child_process';
import sharp from 'sharp';

export type Colour = (red: number, green: number, blue: number) => boolean;

function count(rgb: Buffer, isColour: Colour): number {
  let found = 0;
  for (let at = 0; at < rgb.length; at += 3)
    if (isColour(rgb[at], rgb[at + 1], rgb[at + 2])) found++;
  return found;
}

export async function pixelsInPicture(picture: Buffer, isColour: Colour): Promise<number> {
  return count(await sharp(picture).removeAlpha().raw().toBuffer(), isColour);
}

/** Counts in every frame. */
export function pixelsInVideo(video: Buffer, isColour: Colour): number {
  const flags =
    '-v error -i - -vsync passthrough -enc_time_base 1:1000 -vf scale=640:-2 -f rawvideo -pix_fmt rgb24 -';
  return count(
    execFileSync('ffmpeg', flags.split(' '), { input: video, maxBuffer: 1e9 }),
    isColour,
  );
}
