import { Code, Stack, Table, Text, Title } from '@mantine/core';
import { formatDuration } from '@matinee/basics';
import type { ReactElement } from 'react';
import { $api } from '../../shared/api.ts';
import { Muted } from '../../shared/text.tsx';
import { TimeAgo } from '../../shared/units.tsx';

/** A phone's latest days of use, and its app's crashes. */
export function History({ deviceId }: { deviceId: string }): ReactElement {
  const options = { params: { query: { deviceId, limit: 14 } } };
  const usage = $api.useQuery('get', '/api/v1/companion/usage', options).data?.usage ?? [];
  const crashes = $api.useQuery('get', '/api/v1/companion/crashes', options).data?.crashes;
  const rows = usage.map(({ day, busyMs, attachedMs, passed, failed, broken }) => [
    day,
    formatDuration(busyMs),
    formatDuration(attachedMs),
    passed,
    failed,
    broken,
  ]);
  return (
    <Stack gap="xs">
      <Table
        fz="sm"
        data={{ head: ['Day', 'Busy', 'Browser lent', 'Passed', 'Failed', 'Broken'], body: rows }}
      />
      <Title order={2} size="h6" mt="xs">
        Crashes of the companion app
      </Title>
      {crashes?.length === 0 && <Muted>None has been reported.</Muted>}
      {crashes?.map(({ id, at, message, stack, appVersion }) => (
        <details key={id}>
          <Text component="summary" size="sm">
            {message} · version {appVersion} · <TimeAgo time={at} />
          </Text>
          <Code block mt={4} tabIndex={0}>
            {stack}
          </Code>
        </details>
      ))}
    </Stack>
  );
}
