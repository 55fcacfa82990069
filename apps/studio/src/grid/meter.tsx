import { Group, Progress } from '@mantine/core';
import type { ReactElement } from 'react';
import { Caption } from '../shared/text.tsx';

/** A share from 0 to 1, with its figure beside it. */
export function Meter({
  label,
  share,
  text = `${Math.round(share * 100)}%`,
  warns,
}: {
  label: string;
  share: number;
  text?: string;
  warns?: boolean;
}): ReactElement {
  return (
    <Group gap="xs" wrap="nowrap">
      <Progress
        aria-label={label}
        flex={1}
        size="sm"
        value={Math.min(100, Math.round(share * 100) || 0)}
        color={warns && share > 0.9 ? 'orange' : undefined}
      />
      <Caption w={48} style={{ fontVariantNumeric: 'tabular-nums' }}>
        {text}
      </Caption>
    </Group>
  );
}

export const runnerStates: Record<string, { label: string; colour: string } | undefined> = {
  online: { label: 'In the grid', colour: 'green' },
  draining: { label: 'Finishing', colour: 'orange' },
  'off-hours': { label: 'Off hours', colour: 'gray' },
  connecting: { label: 'Connecting', colour: 'blue' },
  disconnected: { label: 'Not connected', colour: 'gray' },
};
