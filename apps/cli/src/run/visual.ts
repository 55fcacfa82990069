import {
  describeDifference,
  describePlace,
  placedSteps,
  type ReportedResult,
} from '@matinee/results';
import { visualPolicyOf, type VisualSettings } from '@matinee/steps';
import { oneLine, paint } from '../style.ts';
import type { RunOptions } from './options.ts';

/** The defaults are spelled out, because an older server's would only warn. */
export function visualSettingsOf({ visualMode, visualThreshold }: RunOptions): VisualSettings {
  return { ...visualPolicyOf({ visualMode }), visualThreshold };
}

/** What became of each screen that didn't match. */
export function visualLines(result: ReportedResult): string[] {
  const placeOf = (name?: string): string | undefined =>
    result.artifacts.find((artifact) => artifact.name === name)?.url;
  return placedSteps(result).flatMap(({ place, step: { visual, name, error } }) => {
    if (!visual || visual.verdict === 'match') return [];
    const screen = name === undefined ? describePlace(place) : `"${name}"`;
    const next = result.reportUrl
      ? `Review it in ${result.reportUrl}`
      : 'If that is intended, run again with --update-baselines';
    const lines = {
      new: [`New baseline for ${screen}: ${visual.baselineId}`],
      error: [`The screen ${screen} was not compared: ${visual.reason}`],
      diff: [
        // A step that failed has said how.
        !error && `The screen ${screen} differs: ${describeDifference(visual)}`,
        placeOf(visual.diff),
        next,
      ],
    }[visual.verdict];
    return lines.flatMap((line) => (line ? paint('yellow', oneLine(line)) : []));
  });
}
