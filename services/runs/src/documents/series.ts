import { sha256 } from '@matinee/service-kit';
import { type Script, stepsInScript, visualPolicyOf, type VisualSettings } from '@matinee/steps';

const maxSharedLength = 100_000;

const digest = (value: unknown): string => sha256(JSON.stringify(value)).slice(0, 24);

/** What a test's history hangs on: a saved test's id, else its file and name. */
export function testKeyOf(test: { uiTestId?: string; file?: string; script: Script }): string {
  return test.uiTestId ?? `file-${digest([test.file, test.script.test.name])}`;
}

/** The same for a test that another tool runs. Two suites may have the same file and name. */
export const suiteTestKeyOf = (suite: string, test: { file?: string; name: string }): string =>
  `file-${digest([suite, test.file, test.name])}`;

export const revisionOf = (script: Script): string => digest(stepsInScript(script));

interface Conditions {
  engine: string;
  environment?: string;
  branch?: string;
  row?: number;
}

/** A suite's steps are unknown here, so only its commit tells one version of a test from the next. */
export const suiteSeriesOf = ({ engine, environment, branch }: Conditions): string =>
  digest([engine, environment, branch]);

/** Runs of one series should end alike. Variables are left out, as CI often puts a build number in one. */
export function seriesFor(
  { test }: Script,
  revision: string,
  settings: VisualSettings & { failOnWarnings?: boolean; phoneId?: string },
): (conditions: Conditions) => string {
  const { baseUrl, viewport, emulation, networkRules } = test;
  const shared = [
    baseUrl,
    viewport,
    emulation,
    networkRules,
    visualPolicyOf(settings).visualMode === 'fail',
    ...(settings.failOnWarnings ? ['failOnWarnings'] : []),
    ...(settings.phoneId && test.platform === 'android' ? [settings.phoneId] : []),
  ];
  // Large rules would be hashed for each row. Others stay as they are, as stored series hang on them.
  const rest = JSON.stringify(shared).length > maxSharedLength ? [digest(shared)] : shared;
  return ({ engine, environment, branch, row }) =>
    digest([revision, engine, environment, branch, row, ...rest]);
}
