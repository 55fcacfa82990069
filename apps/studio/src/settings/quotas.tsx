import { Button, Group, NumberInput, Paper, Stack, Text } from '@mantine/core';
import { dataOf } from '@matinee/api-client';
import { queryOptions, useMutation, useSuspenseQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { api, queryClient, useCan } from '../shared/api.ts';
import { Section } from './section.tsx';

const quotasQuery = queryOptions({
  queryKey: ['quotas'],
  queryFn: () => dataOf(api.GET('/api/v1/quotas')),
  refetchInterval: 5000,
});

interface QuotaProps {
  label: string;
  /** How much is in use, and what happens past the limit. */
  about: string;
  limit: number | null;
  save: (limit: number | null) => Promise<unknown>;
}

function Quota({ label, about, limit, save }: QuotaProps): ReactElement {
  const { operate } = useCan();
  const [typed, setTyped] = useState<number | string>(limit ?? '');
  const wanted = typed === '' ? null : Number(typed);
  const change = useMutation({
    mutationFn: () => save(wanted),
    onSuccess: () => queryClient.invalidateQueries(),
    meta: { failure: "The quota couldn't be changed" },
  });
  return (
    <Paper
      component="form"
      aria-label={label}
      withBorder
      px="md"
      py="sm"
      onSubmit={(event) => {
        event.preventDefault();
        change.mutate();
      }}
    >
      <Group wrap="nowrap">
        <div style={{ flex: 1 }}>
          <Text size="sm" fw={600}>
            {label}
          </Text>
          <Text size="sm" c="dimmed">
            {about}
          </Text>
        </div>
        <NumberInput
          aria-label="Limit"
          placeholder="No limit"
          w={130}
          min={0}
          allowDecimal={false}
          hideControls
          readOnly={!operate}
          value={typed}
          onChange={setTyped}
        />
        {operate && (
          <Button
            type="submit"
            variant="default"
            disabled={wanted === limit}
            loading={change.isPending}
          >
            Save
          </Button>
        )}
      </Group>
    </Paper>
  );
}

export function Quotas(): ReactElement {
  const { parallelRuns, liveSessions, inUse } = useSuspenseQuery(quotasQuery).data;
  return (
    <Section
      name="quotas"
      about="How much of the installation this namespace may use. An admin of the whole installation sets them."
    >
      <Stack gap="xs">
        <Quota
          label="Runs at once"
          about={`${inUse.parallelRuns} running now. More wait in the queue.`}
          limit={parallelRuns}
          save={(limit) => api.PUT('/api/v1/quotas', { body: { parallelRuns: limit } })}
        />
        <Quota
          label="Live sessions at once"
          about={`${inUse.liveSessions} open now. One more is refused.`}
          limit={liveSessions}
          save={(limit) => api.PUT('/api/v1/quotas', { body: { liveSessions: limit } })}
        />
      </Stack>
    </Section>
  );
}
