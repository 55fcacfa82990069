import { Select, SimpleGrid, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { environmentsQuery, signInsQuery } from '../shared/lists.ts';

export interface TaskSettings {
  baseUrl?: string;
  environment?: string;
  storageStateId?: string;
}

/** Where the agent works, for a chat and for a run. */
export function TaskFields({
  value,
  onChange,
}: {
  value: TaskSettings;
  onChange: (value: TaskSettings) => void;
}): ReactElement {
  const environments = useQuery(environmentsQuery).data ?? [];
  const signIns = useQuery(signInsQuery).data ?? [];
  return (
    <SimpleGrid cols={3} spacing="xs">
      <TextInput
        size="xs"
        label="Site"
        placeholder="As the text says"
        value={value.baseUrl ?? ''}
        onChange={(event) =>
          onChange({ ...value, baseUrl: event.currentTarget.value.trim() || undefined })
        }
      />
      <Select
        size="xs"
        label="Environment"
        placeholder="None"
        data={environments.map(({ name }) => name)}
        value={value.environment ?? null}
        onChange={(environment) => onChange({ ...value, environment: environment ?? undefined })}
      />
      <Select
        size="xs"
        label="Saved sign-in"
        placeholder="Signed out"
        data={signIns.map(({ id, name }) => ({ value: id, label: name }))}
        value={value.storageStateId ?? null}
        onChange={(id) => onChange({ ...value, storageStateId: id ?? undefined })}
      />
    </SimpleGrid>
  );
}
