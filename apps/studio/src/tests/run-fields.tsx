import { NumberInput, Select } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { type ReactElement } from 'react';
import { environmentsQuery } from '../shared/lists.ts';

export function EnvironmentField({
  value,
  onChange,
  size = 'xs',
}: {
  value?: string;
  onChange: (name: string | undefined) => void;
  size?: 'xs' | 'sm';
}): ReactElement {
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

export function RetriesField({
  value,
  onChange,
}: {
  value?: number;
  onChange: (retries?: number) => void;
}): ReactElement {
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
