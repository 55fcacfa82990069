import { type Emulation, emulationSchema, validate } from '@matinee/steps';
import type { EmulationOptions } from './emulation-options.ts';
import { faultIn } from './run/load/files.ts';

const flags: Record<keyof Emulation, string> = {
  device: '--device',
  locale: '--locale',
  timezone: '--timezone',
  colorScheme: '--color-scheme',
  geolocation: '--geolocation',
  permissions: '--permissions',
  clock: '--clock',
};

/** What the command line asks to emulate, if anything. */
export function emulationIn(options: EmulationOptions): Emulation | undefined {
  const given = Object.entries(flags).flatMap(([name, flag]) => {
    const setting = name as keyof Emulation;
    if (options[setting] === undefined) return [];
    try {
      return [[setting, validate<unknown>(emulationSchema.shape[setting], options[setting])]];
    } catch (error) {
      throw faultIn(flag, error);
    }
  });
  return given.length > 0 ? (Object.fromEntries(given) as Emulation) : undefined;
}
