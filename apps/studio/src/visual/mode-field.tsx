import { NativeSelect } from '@mantine/core';
import { visualPolicyOf, type VisualSettings } from '@matinee/steps';
import type { ReactElement } from 'react';

type Choice = Pick<VisualSettings, 'visualMode' | 'visualSteps'>;

const choices: Record<string, Choice> = {
  'Checkpoints only, and fail': {},
  'Checkpoints only, and warn': { visualMode: 'off' },
  'Every step, and fail': { visualMode: 'fail' },
  'Every step, and warn': { visualMode: 'warn' },
};

/** Several settings can mean one thing, such as `off`, and `warn` on checkpoints. */
function labelOf(settings: Choice): string {
  const { visualMode, visualSteps } = visualPolicyOf(settings);
  const what = visualSteps === 'all' ? 'Every step' : 'Checkpoints only';
  return `${what}, and ${visualMode === 'fail' ? 'fail' : 'warn'}`;
}

/** Which screens a run or a plan compares, and whether a change fails it. */
export function VisualModeField({
  value,
  onChange,
}: {
  value: Choice;
  onChange: (change: Choice) => void;
}): ReactElement {
  return (
    <NativeSelect
      size="xs"
      label="Visual regression"
      data={Object.keys(choices)}
      value={labelOf(value)}
      onChange={(event) =>
        onChange({
          visualMode: choices[event.currentTarget.value]?.visualMode,
          visualSteps: undefined,
        })
      }
    />
  );
}
