import { NativeSelect, TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import type { RunSettings } from '../tests/running.tsx';

const choices: [label: string, settings: Pick<RunSettings, 'visualMode' | 'visualSteps'>][] = [
  ['Checkpoints only, and warn', { visualMode: undefined, visualSteps: undefined }],
  ['Checkpoints only, and fail', { visualMode: 'fail', visualSteps: 'checkpoints' }],
  ['Every step, and warn', { visualMode: 'warn', visualSteps: undefined }],
  ['Every step, and fail', { visualMode: 'fail', visualSteps: undefined }],
];

/** How a run compares screens, and whose baselines it compares with. */
export function VisualFields({
  settings,
  onChange,
}: {
  settings: RunSettings;
  onChange: (change: RunSettings) => void;
}): ReactElement {
  return (
    <>
      <NativeSelect
        size="xs"
        label="Visual regression"
        data={choices.map(([label]) => label)}
        onChange={(event) => onChange(choices[event.currentTarget.selectedIndex]?.[1] ?? {})}
      />
      <TextInput
        size="xs"
        label="Branch"
        placeholder="The default branch"
        value={settings.branch ?? ''}
        onChange={(event) => onChange({ branch: event.currentTarget.value.trim() || undefined })}
      />
    </>
  );
}
