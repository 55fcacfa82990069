import { sha256 } from '@matinee/service-kit';
import { type Script, stepsInScript, visualPolicyOf, type VisualSettings } from '@matinee/steps';

const digest = (value: unknown): string => sha256(JSON.stringify(value)).slice(0, 24);

/** What a test's history hangs on: a saved test's id, else its file and name. */
export function testKeyOf(test: { uiTestId?: string; file?: string; script: Script }): string {
  return test.uiTestId ?? `file-${digest([test.file, test.script.test.name])}`;
}

export const revisionOf = (script: Script): string => digest(stepsInScript(script));

interface Conditions {
  revision: string;
  engine: string;
  environment?: string;
  branch?: string;
  row?: number;
  settings: VisualSettings & { failOnWarnings?: boolean };
}

/** Runs of one series should end alike. Variables are left out, as CI often puts a build number in one. */
export function seriesOf({ test }: Script, conditions: Conditions): string {
  const { revision, engine, environment, branch, row, settings } = conditions;
  const { baseUrl, viewport, emulation, networkRules } = test;
  return digest([
    revision,
    engine,
    environment,
    branch,
    row,
    baseUrl,
    viewport,
    emulation,
    networkRules,
    visualPolicyOf(settings).visualMode === 'fail',
    ...(settings.failOnWarnings ? ['failOnWarnings'] : []),
  ]);
}
