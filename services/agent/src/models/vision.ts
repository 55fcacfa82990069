import { randomInt } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import sharp from 'sharp';
import { Database } from '../database.ts';
import type { Profile } from '../generated/client.ts';
import { type Message, Models } from './models.ts';
import { Profiles, whyNoVision } from './profiles.ts';
import { ModelFault } from './reply.ts';

const colours = ['red', 'green', 'blue', 'yellow', 'black', 'white'];
const half = 32;
/** What servers answer to an image that they don't take. Others say nothing about images. */
const refusesImages = new Set([400, 404, 415, 422]);

export const withImage = (text: string, type: string, image: Buffer): Message => ({
  role: 'user',
  content: [
    { type: 'text', text },
    { type: 'image_url', image_url: { url: `data:${type};base64,${image.toString('base64')}` } },
  ],
});

/** Some servers take an image and drop it, so a model has to say what a tiny one shows. */
@Injectable()
export class Vision {
  constructor(
    private readonly profiles: Profiles,
    private readonly models: Models,
    private readonly database: Database,
  ) {}

  /** The first profile that passes the check. */
  async choose(signal: AbortSignal): Promise<Profile> {
    let outage: ModelFault | undefined;
    for (const profile of await this.profiles.all()) {
      try {
        if (profile.vision && (profile.sees ?? (await this.whyBlind(profile, signal)) === null))
          return profile;
      } catch (error) {
        if (!(error instanceof ModelFault)) throw error;
        outage ??= error;
      }
    }
    throw outage ?? new ModelFault(whyNoVision(await this.profiles.all()));
  }

  /** Makes the check and keeps its result. An outage is no result, and rejects. */
  async whyBlind(profile: Profile, signal: AbortSignal): Promise<string | null> {
    const whyBlind = await this.test(profile, signal).catch((error: unknown) => {
      if (error instanceof ModelFault && refusesImages.has(error.status ?? 0)) return error.message;
      throw error;
    });
    const { id, updatedAt } = profile;
    await this.database.profile.updateMany({
      where: { id, updatedAt },
      data: { sees: whyBlind === null, whyBlind },
    });
    return whyBlind;
  }

  private async test(profile: Profile, signal: AbortSignal): Promise<string | null> {
    const rest = [...colours];
    const [left = '', right = ''] = [1, 2].flatMap(() => rest.splice(randomInt(rest.length), 1));
    const image = await sharp({
      create: { width: half, height: 2 * half, channels: 3, background: left },
    })
      .extend({ right: half, background: right })
      .png()
      .toBuffer();
    const question = 'Name the colour of the left half, then of the right half. Two words only.';
    const { text } = await this.models.ask(profile, {
      messages: [withImage(question, 'image/png', image)],
      signal,
    });
    const named = new Set(text.toLowerCase().match(new RegExp(colours.join('|'), 'g')));
    return [...named].join() === `${left},${right}`
      ? null
      : `Shown ${left} beside ${right}, it said ${JSON.stringify(text.slice(0, 100))}`;
  }
}
