import { Select } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { OptionalValue } from '../../shared/forms.ts';
import { phonesQuery } from './queries.ts';

/** The paired phone of a plan. A namespace that has none doesn't show it. */
export function PhoneField({ value, onChange }: OptionalValue<string>): ReactElement | undefined {
  const { data: phones = [] } = useQuery(phonesQuery);
  const data = phones.map(({ id, name }) => ({ value: id, label: name }));
  if (value && !phones.some(({ id }) => id === value))
    data.push({ value, label: 'An unpaired phone' });
  if (data.length === 0) return undefined;
  return (
    <Select
      size="xs"
      label="Paired phone"
      description="It runs the Android tests by itself."
      placeholder="None: a runner's device does"
      clearable
      data={data}
      value={value ?? null}
      onChange={(chosen) => onChange(chosen ?? undefined)}
    />
  );
}
