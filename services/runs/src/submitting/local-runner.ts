import { onlyForLabel } from '@matinee/contracts';
import { conflict } from '@matinee/service-kit';
import type { RunSettings } from '../documents/run-settings.ts';

export const isForLocalRunner = ({ labels = {} }: Pick<RunSettings, 'labels'>): boolean =>
  onlyForLabel in labels;

/** A local runner leaves with its command, so a repeat of its runs could only wait and break. */
export function repeatableSettings(stored: string): RunSettings {
  const settings = JSON.parse(stored) as RunSettings;
  if (isForLocalRunner(settings))
    throw conflict(
      'local_runner',
      "This ran on a CI job's own runner, which takes no more runs. Run that job again.",
    );
  return settings;
}
