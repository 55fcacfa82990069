import { InvalidInput, validate } from '@matinee/steps';
import { z } from 'zod';
import { peerSettings, type ServiceSettings, serviceSettings } from './setting-catalogue.ts';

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

  get<Name extends keyof ServiceSettings>(name: Name): ServiceSettings[Name] {
    return this.pick(name)[name];
  }

  pick<Name extends keyof ServiceSettings>(...names: Name[]): Pick<ServiceSettings, Name> {
    const shape = Object.fromEntries(names.map((name) => [name, serviceSettings.shape[name]]));
    return this.read<unknown>(z.object(shape)) as Pick<ServiceSettings, Name>;
  }

  /** Where another service answers. */
  addressOf(service: string, protocol: keyof typeof peerSettings): string {
    const name = `MATINEE_${service.toUpperCase()}_${protocol}`;
    return String(this.read(z.object({ [name]: peerSettings[protocol] }))[name]);
  }
}

/** How often a service looks for what has expired. */
export const sweepMsOf = (settings: Settings): number =>
  settings.get('MATINEE_SWEEP_SECONDS') * 1000;
