import { Checkbox, type CheckboxGroupProps, Group, NumberInput, Select } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { type ReactElement } from 'react';
import type { OptionalValue } from '../shared/forms.ts';
import { environmentsQuery } from '../shared/lists.ts';

export function EnvironmentField({
  value,
  onChange,
  size = 'xs',
}: OptionalValue<string> & { size?: 'xs' | 'sm' }): ReactElement {
  const environments = useQuery(environmentsQuery).data ?? [];
  return (
    <Select
      size={size}
      label="Environment"
      placeholder="None"
      nothingFoundMessage="Add one under Settings"
      data={environments.map(({ name }) => name)}
      value={value ?? null}
      onChange={(name) => onChange(name ?? undefined)}
    />
  );
}

export function RetriesField({ value, onChange }: OptionalValue<number>): ReactElement {
  return (
    <NumberInput
      size="xs"
      label="Retries"
      placeholder="None"
      min={0}
      max={5}
      allowDecimal={false}
      value={value ?? ''}
      onChange={(retries) => onChange(Number(retries) || undefined)}
    />
  );
}

interface EnginesFieldProps<Engine extends string> extends Omit<
  CheckboxGroupProps<Engine>,
  'children'
> {
  offered: { engine: string; name: string }[];
}

export function EnginesField<Engine extends string>({
  offered,
  ...field
}: EnginesFieldProps<Engine>): ReactElement {
  return (
    <Checkbox.Group size="xs" label="Engines" {...field}>
      <Group mt={4}>
        {offered.map(({ engine, name }) => (
          <Checkbox key={engine} size="xs" value={engine} label={name} />
        ))}
      </Group>
    </Checkbox.Group>
  );
}
