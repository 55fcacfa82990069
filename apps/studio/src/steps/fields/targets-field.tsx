import { Button, CloseButton, Group, Stack } from '@mantine/core';
import type { Target } from '@matinee/steps';
import { Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import { FieldGroup } from './collections.tsx';
import type { FieldProps } from './field.ts';
import { TargetField } from './target-field.tsx';

export function TargetsField({
  value = [],
  onChange,
  ...about
}: FieldProps<Target[]>): ReactElement {
  const change = (targets: Target[]): void => onChange(targets.length > 0 ? targets : undefined);
  return (
    <FieldGroup {...about}>
      <Stack gap="xs" mt={4} align="stretch">
        {value.map((target, index) => (
          <Group key={`${index} of ${value.length}`} gap={4} wrap="nowrap" align="start">
            <div style={{ flex: 1, minWidth: 0 }}>
              <TargetField
                label={`${about.label} ${index + 1}`}
                value={target}
                onChange={(changed = { role: '' }) => change(value.with(index, changed))}
              />
            </div>
            <CloseButton
              size="sm"
              aria-label={`Remove ${about.label.toLowerCase()} ${index + 1}`}
              onClick={() => change(value.toSpliced(index, 1))}
            />
          </Group>
        ))}
        <Button
          size="compact-xs"
          variant="subtle"
          mr="auto"
          leftSection={<Plus size={13} />}
          onClick={() => change([...value, { role: '' }])}
        >
          Add an element
        </Button>
      </Stack>
    </FieldGroup>
  );
}
