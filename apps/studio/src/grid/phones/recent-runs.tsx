import { Anchor, Stack, Table, Text, Title } from '@mantine/core';
import type { Schemas } from '@matinee/api-client';
import { counted, formatDuration } from '@matinee/basics';
import { type ReactElement, useState } from 'react';
import { $api, api, useCan, withId } from '../../shared/api.ts';
import { SmallButton } from '../../shared/controls.tsx';
import { StatusBadge } from '../../shared/status.tsx';
import { Caption } from '../../shared/text.tsx';
import { TimeAgo } from '../../shared/units.tsx';
import { refetchInterval, usePhoneChange } from './queries.ts';
import { RunReport } from './run-report.tsx';

type Row = Schemas['PhoneRun'] | Schemas['PhoneOutcome'];

const limit = 15;

function useLatest(deviceId?: string): Row[] {
  const options = { params: { query: { deviceId, limit } } };
  const runs = $api.useQuery('get', '/api/v1/companion/runs', options, { refetchInterval });
  const others = $api.useQuery('get', '/api/v1/companion/run-results', options, {
    refetchInterval,
  });
  const rows = [...(runs.data?.runs ?? []), ...(others.data?.results ?? [])];
  return rows.toSorted((a, b) => b.id.localeCompare(a.id)).slice(0, limit);
}

function figuresOf(row: Row): string {
  if (!('kind' in row)) return 'Scenario';
  const { kind, load, users, askedUsers } = row;
  if (kind === 'install') return 'Install';
  // The phone's heat or battery can lower the number as the job runs.
  const fewest = load?.fewestUsers ?? users;
  const ran = fewest === users ? users : `${fewest} to ${users}`;
  const who = `${fewest === askedUsers ? '' : `${ran} of `}${counted(askedUsers ?? 0, 'user')}`;
  if (!load) return `Load: ${who}`;
  return `Load: ${who}, ${load.requests} requests, ${load.failed} failed, p95 ${formatDuration(load.p95Ms)}`;
}

/** Of one phone, or of all. It shows nothing until there is a run. */
export function RecentRuns({ deviceId }: { deviceId?: string }): ReactElement | undefined {
  const { write } = useCan();
  const [shown, show] = useState<string>();
  const rows = useLatest(deviceId);
  const cancel = usePhoneChange(
    (row: Row) => api.POST('/api/v1/companion/runs/{id}/cancel', withId(row.id)),
    "It wasn't cancelled",
  );
  if (rows.length === 0) return undefined;
  return (
    <Stack component="section" aria-label="Recent runs on phones" gap="xs">
      <Title order={2} size="h6">
        Recent runs on {deviceId ? 'this phone' : 'phones'}
      </Title>
      <Table layout="fixed" verticalSpacing="xs" horizontalSpacing="xs">
        <Table.Tbody>
          {rows.map((row) => (
            <Table.Tr key={row.id}>
              <Table.Td w={120}>
                <StatusBadge status={row.status} />
              </Table.Td>
              <Table.Td>
                {'kind' in row ? (
                  <Text size="sm" fw={500} truncate>
                    {row.name}
                  </Text>
                ) : (
                  <Anchor
                    component="button"
                    size="sm"
                    fw={500}
                    ta="left"
                    onClick={() => show(row.id)}
                  >
                    {row.name}
                  </Anchor>
                )}
                <Caption lineClamp={2}>
                  {[!deviceId && row.deviceName, figuresOf(row), row.error]
                    .filter(Boolean)
                    .join(' · ')}
                </Caption>
              </Table.Td>
              <Table.Td w={120} fz="xs" c="dimmed" ta="right">
                {write && !row.finishedAt ? (
                  <SmallButton size="compact-xs" onClick={() => cancel.mutate(row)}>
                    Cancel
                  </SmallButton>
                ) : (
                  <TimeAgo time={row.createdAt} />
                )}
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {shown && <RunReport id={shown} close={() => show(undefined)} />}
    </Stack>
  );
}
