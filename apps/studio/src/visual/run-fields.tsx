import { TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import type { RunSettings } from '../tests/run-dialog.tsx';
import { VisualModeField } from './mode-field.tsx';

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
      <VisualModeField value={settings} onChange={onChange} />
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
