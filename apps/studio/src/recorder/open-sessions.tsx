import { Badge, Group, Paper, Stack, Title } from '@mantine/core';
import { counted } from '@matinee/basics';
import type { ReactElement } from 'react';
import { $api } from '../shared/api.ts';
import { TextLink } from '../shared/controls.tsx';
import { Caption } from '../shared/text.tsx';

/** Sessions that are still open, and recordings that ended before anyone saved them. */
export function OpenSessions(): ReactElement | undefined {
  const { data } = $api.useQuery(
    'get',
    '/api/v1/live-sessions',
    {},
    { refetchInterval: 5000, gcTime: 0 },
  );
  if (!data?.sessions.length) return undefined;
  return (
    <Stack gap="xs" component="section" aria-label="Open and unsaved">
      <Title order={2} size="h6">
        Open and unsaved
      </Title>
      {data.sessions.map(
        ({ sessionId, status, name, app, startUrl, baseUrl, steps, createdBy, createdAt }) => (
          <Paper key={sessionId} withBorder px="md" py="xs">
            <Group wrap="nowrap" justify="space-between">
              <Stack gap={0} miw={0}>
                <TextLink
                  to="/ui/record/$sessionId"
                  params={{ sessionId }}
                  size="sm"
                  fw={500}
                  truncate
                >
                  {name ?? app ?? startUrl ?? baseUrl ?? 'An empty tab'}
                </TextLink>
                <Caption>
                  {counted(steps.length, 'step')} · {createdBy} ·{' '}
                  {new Date(createdAt).toLocaleString(undefined, {
                    dateStyle: 'medium',
                    timeStyle: 'short',
                  })}
                </Caption>
              </Stack>
              <Badge color={status === 'ended' ? 'orange' : 'green'}>
                {status === 'ended' ? 'Not saved' : 'Open'}
              </Badge>
            </Group>
          </Paper>
        ),
      )}
    </Stack>
  );
}
