import { InvalidInput, validate } from '@matinee/steps';
import { z } from 'zod';

export type Environment = Record<string, string | undefined>;

/** A service's name and environment. Each part validates the settings that it needs when it is built. */
export class Settings {
  constructor(
    readonly service: string,
    private readonly environment: Environment,
  ) {}

  read<Output>(schema: z.ZodType<Output>): Output {
    const given = Object.entries(this.environment).filter(([, value]) => value !== '');
    try {
      return validate(schema, Object.fromEntries(given));
    } catch (error) {
      if (!(error instanceof InvalidInput)) throw error;
      throw new Error(`The ${this.service} service has a bad setting. ${error.message}`, {
        cause: error,
      });
    }
  }

  /** One required setting. */
  text(name: string, schema: z.ZodType<string> = z.string()): string {
    return this.read(z.object({ [name]: schema }))[name] ?? '';
  }
}

export const portSetting = z.coerce.number().int().min(0).max(65_535);
export const secondsSetting = z.coerce.number().positive();
export const keySetting = z.string().min(32, 'must be at least 32 characters');
export const hostAndPort = z.string().regex(/^\S*:\d+$/, 'must look like host:port');

/** `host:port` pairs, with commas between. */
export const endpointsSetting = z
  .string()
  .transform((list) => list.split(','))
  .pipe(
    z.array(
      hostAndPort.transform((address) => {
        const colon = address.lastIndexOf(':');
        return { host: address.slice(0, colon), port: Number(address.slice(colon + 1)) };
      }),
    ),
  );

const sweepSettings = z.object({ MATINEE_SWEEP_SECONDS: secondsSetting.max(86_400).default(600) });

/** How often a service looks for what has expired. */
export const sweepMsOf = (settings: Settings): number =>
  settings.read(sweepSettings).MATINEE_SWEEP_SECONDS * 1000;
