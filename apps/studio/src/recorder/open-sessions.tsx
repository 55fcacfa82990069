import { Anchor, Badge, Group, Paper, Stack, Text, Title } from '@mantine/core';
import { counted } from '@matinee/basics';
import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import { $api } from '../shared/api.ts';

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
                <Anchor
                  size="sm"
                  fw={500}
                  truncate
                  renderRoot={(props) => (
                    <Link {...props} to="/ui/record/$sessionId" params={{ sessionId }} />
                  )}
                >
                  {name ?? app ?? startUrl ?? baseUrl ?? 'An empty tab'}
                </Anchor>
                <Text size="xs" c="dimmed">
                  {counted(steps.length, 'step')} · {createdBy} ·{' '}
                  {new Date(createdAt).toLocaleString(undefined, {
                    dateStyle: 'medium',
                    timeStyle: 'short',
                  })}
                </Text>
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
