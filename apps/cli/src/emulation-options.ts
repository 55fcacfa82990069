import type { Emulation } from '@matinee/steps';
import { type Command, InvalidArgumentError } from 'commander';

export type EmulationOptions = Partial<Record<keyof Emulation, unknown>>;

function position(text: string): Emulation['geolocation'] {
  const [, latitude, longitude] = /^(-?[\d.]+), *(-?[\d.]+)$/.exec(text) ?? [];
  if (latitude === undefined) throw new InvalidArgumentError('Write it as 52.52,13.40.');
  return { latitude: Number(latitude), longitude: Number(longitude) };
}

export function addEmulationOptions(command: Command): Command {
  return command
    .optionsGroup('As which device, and where and when:')
    .option('--device <name>', 'viewport, scale, touch and user agent, such as "iPhone 15"')
    .option('--locale <tag>', 'such as de-DE')
    .option('--timezone <zone>', 'such as Europe/Berlin')
    .option('--color-scheme <scheme>', 'light or dark')
    .option('--geolocation <latitude,longitude>', 'which pages may read', position)
    .option('--permissions <name,…>', 'granted to every page', (list) => list.split(/, */))
    .option('--clock <time>', 'what Date says throughout, such as 2030-01-31T09:00:00Z');
}
