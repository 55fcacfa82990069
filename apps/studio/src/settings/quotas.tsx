import { Alert, Button, Group, NumberInput, Paper, Stack, Text } from '@mantine/core';
import { useMutation, useSuspenseQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { $api, api, queryClient, useCan } from '../shared/api.ts';
import { submitting } from '../shared/forms.ts';
import { Muted } from '../shared/text.tsx';
import { formatBytes } from '../shared/units.tsx';
import { Section } from './section.tsx';

const quotasQuery = $api.queryOptions('get', '/api/v1/quotas', {}, { refetchInterval: 5000 });

const storageQuery = $api.queryOptions('get', '/api/v1/storage');

const gigabyte = 1e9;

interface QuotaProps {
  /** With one, the limit needn't be a whole number. */
  unit?: string;
  label: string;
  /** How much is in use, and what happens past the limit. */
  about: string;
  limit: number | null;
  save: (limit: number | null) => Promise<unknown>;
}

function Quota({ label, unit, about, limit, save }: QuotaProps): ReactElement {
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
      onSubmit={submitting(() => change.mutate())}
    >
      <Group wrap="nowrap">
        <div style={{ flex: 1 }}>
          <Text size="sm" fw={600}>
            {label}
          </Text>
          <Muted>{about}</Muted>
        </div>
        <NumberInput
          aria-label="Limit"
          placeholder="No limit"
          w={130}
          min={0}
          allowDecimal={unit !== undefined}
          suffix={unit && ` ${unit}`}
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

function StorageQuota(): ReactElement {
  const { quotaBytes, usedBytes, parts } = useSuspenseQuery(storageQuery).data;
  return (
    <>
      <Quota
        label="Storage"
        unit="GB"
        about={`${formatBytes(usedBytes)} used: ${formatBytes(parts.artifacts)} of evidence, ${formatBytes(parts.baselines)} of baselines and ${formatBytes(parts.files + parts.phones)} of files. Past it, no more are stored.`}
        limit={quotaBytes === null ? null : quotaBytes / gigabyte}
        save={(limit) =>
          api.PUT('/api/v1/storage', {
            body: { quotaBytes: limit === null ? null : Math.round(limit * gigabyte) },
          })
        }
      />
      {quotaBytes !== null && usedBytes >= quotaBytes * 0.9 && (
        <Alert color="orange">
          The storage quota is {usedBytes < quotaBytes && 'nearly '}used up. Without room, runs give
          their verdicts but keep no evidence, and new files and baselines are refused. Nothing that
          is stored is lost.
        </Alert>
      )}
    </>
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
        <StorageQuota />
      </Stack>
    </Section>
  );
}
