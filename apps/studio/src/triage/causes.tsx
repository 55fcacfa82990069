import { Group, Paper, Stack, Text } from '@mantine/core';
import type { Schemas } from '@matinee/api-client';
import { counted } from '@matinee/basics';
import { CircleCheck } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { reportPath } from '../runs/queries.ts';
import { TextLink } from '../shared/controls.tsx';
import { EmptyState, Pending } from '../shared/page.tsx';
import { Caption, Muted } from '../shared/text.tsx';
import { TimeAgo } from '../shared/units.tsx';
import { Pager } from './pager.tsx';
import { type TriageFilter, useGroups } from './queries.ts';
import classes from './triage.module.css';

function GroupCard({ group }: { group: Schemas['FailureGroup'] }): ReactElement {
  const { headline, runs, testCount, tests, firstAt, lastAt } = group;
  return (
    <Paper withBorder px="md" py="xs" component="article" aria-label={headline}>
      <Group justify="space-between" wrap="nowrap" align="baseline">
        <Text size="sm" fw={600} className={classes.headline}>
          {headline}
        </Text>
        <Caption flex="none">
          {counted(runs, 'run')} of {counted(testCount, 'test')} · first <TimeAgo time={firstAt} />{' '}
          · last <TimeAgo time={lastAt} />
        </Caption>
      </Group>
      <Group gap="2px 16px" mt={2}>
        {tests.map(({ testKey, name, runs: own, lastRunId }) => (
          <TextLink
            to={reportPath}
            params={{ runId: lastRunId }}
            key={testKey}
            size="sm"
            truncate
            maw={360}
          >
            {name}
            {own > 1 && ` ×${own}`}
          </TextLink>
        ))}
        {testCount > tests.length && <Muted>and {testCount - tests.length} more</Muted>}
      </Group>
    </Paper>
  );
}

export function Causes({ filter }: { filter: TriageFilter }): ReactElement {
  const [offset, setOffset] = useState(0);
  const { data, error, refetch } = useGroups(filter, offset);
  if (!data) return <Pending error={error} retry={refetch} />;
  if (data.total === 0)
    return (
      <EmptyState
        icon={CircleCheck}
        title="Nothing failed"
        text="Failures that have one cause are gathered here, across tests."
      />
    );
  return (
    <Stack gap="xs" mt="sm">
      {data.groups.map((group) => (
        <GroupCard key={group.signature} group={group} />
      ))}
      <Pager total={data.total} offset={offset} onChange={setOffset} />
    </Stack>
  );
}

/** The few causes behind most of a batch's failures. */
export function BatchCauses({ batchId }: { batchId: string }): ReactElement {
  const { groups = [] } = useGroups({ batchId, windowDays: 365 }).data ?? {};
  return (
    <Stack gap="xs" mb="md" component="section" aria-label="Causes">
      {groups.slice(0, 3).map((group) => (
        <GroupCard key={group.signature} group={group} />
      ))}
    </Stack>
  );
}
