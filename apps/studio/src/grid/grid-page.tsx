import { Anchor, Badge, Group, Paper, SimpleGrid, Stack, Table, Text, Title } from '@mantine/core';
import type { Schemas } from '@matinee/api-client';
import { counted } from '@matinee/basics';
import { Link } from '@tanstack/react-router';
import { Hourglass, TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import { $api } from '../shared/api.ts';
import { NoRunnerNotice } from '../shared/no-runner.tsx';
import { Page } from '../shared/page.tsx';
import { TimeAgo } from '../shared/units.tsx';
import { Meter, runnerStates } from './meter.tsx';
import { PhonesSection } from './phones/phones-section.tsx';

const refetchInterval = 2000;
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

function Figure({ label, value }: { label: string; value: string | number }): ReactElement {
  return (
    <Paper withBorder px="md" py="sm" role="group" aria-label={label}>
      <Text size="xs" c="dimmed">
        {label}
      </Text>
      <Text fz={24} fw={600}>
        {value}
      </Text>
    </Paper>
  );
}

function RunnerRow({
  runner: { name, status, engines, labels, slots, busy, load, shared, private: isPrivate },
}: {
  runner: Schemas['Runner'];
}): ReactElement {
  const traits = [
    engines.join(', ') || 'No browser',
    shared && 'serves every namespace',
    isPrivate && 'private',
  ];
  return (
    <Table.Tr>
      <Table.Td>
        <Text size="sm" fw={500} truncate>
          {name}
        </Text>
        <Text size="xs" c="dimmed">
          {traits.filter(Boolean).join(' · ')}
        </Text>
      </Table.Td>
      <Table.Td>
        <Badge color={runnerStates[status]?.colour}>{runnerStates[status]?.label}</Badge>
      </Table.Td>
      <Table.Td>
        <Group gap={4}>
          {Object.entries(labels).map(([label, value]) => (
            <Badge key={label} color="gray" size="sm" fz={11} fw={500} maw="100%">
              {label}={value}
            </Badge>
          ))}
        </Group>
      </Table.Td>
      <Table.Td>
        <Meter label="Slots in use" share={busy / slots} text={`${busy} of ${slots}`} />
      </Table.Td>
      <Table.Td>
        <Meter label="CPU" share={load.cpu} warns />
      </Table.Td>
      <Table.Td>
        <Meter label="Memory" share={load.memory} warns />
      </Table.Td>
    </Table.Tr>
  );
}

export function GridPage(): ReactElement {
  const { runners } = $api.useSuspenseQuery('get', '/api/v1/runners', {}, { refetchInterval }).data;
  const { running, waiting } = $api.useSuspenseQuery(
    'get',
    '/api/v1/queue',
    {},
    { refetchInterval },
  ).data;
  const free = sum(
    runners.map(({ status, slots, busy }) => (status === 'online' ? Math.max(0, slots - busy) : 0)),
  );

  return (
    <Page title="Grid">
      <Stack gap="lg" maw={1400} mx="auto">
        <SimpleGrid cols={4}>
          <Figure label="Runners" value={runners.length} />
          <Figure label="Free slots" value={free} />
          <Figure label="Running" value={running} />
          <Figure label="Queued" value={sum(waiting.map(({ count }) => count))} />
        </SimpleGrid>

        <Stack component="section" aria-label="Queue" gap="xs">
          <Title order={2} size="h6">
            Queue
          </Title>
          {waiting.length === 0 && (
            <Text size="sm" c="dimmed">
              Nothing is waiting.
            </Text>
          )}
          {waiting.map(({ kind, count, since, matched, reason }, index) => (
            <Paper key={index} withBorder px="md" py="xs">
              <Group wrap="nowrap" gap="sm">
                {matched ? (
                  <Hourglass size={16} />
                ) : (
                  <TriangleAlert size={16} color="var(--mantine-color-orange-text)" />
                )}
                <Anchor
                  size="sm"
                  fw={500}
                  w={110}
                  flex="none"
                  renderRoot={(props) =>
                    kind === 'run' ? (
                      <Link {...props} to="/ui/runs" search={{ status: 'queued' }} />
                    ) : (
                      <Link {...props} to="/ui/record" />
                    )
                  }
                >
                  {counted(count, kind)}
                </Anchor>
                <Text size="sm" flex={1}>
                  {reason}
                </Text>
                <Text size="xs" c="dimmed" flex="none">
                  <TimeAgo time={since} />
                </Text>
              </Group>
            </Paper>
          ))}
        </Stack>

        <Stack component="section" aria-label="Runners online" gap="xs">
          <Title order={2} size="h6">
            Runners
          </Title>
          <NoRunnerNotice />
          {runners.length > 0 ? (
            <Table layout="fixed" verticalSpacing="xs" horizontalSpacing="xs">
              <Table.Thead>
                <Table.Tr fz="xs" c="dimmed">
                  {Object.entries({
                    Name: '24%',
                    State: 112,
                    Labels: undefined,
                    Slots: 150,
                    CPU: 130,
                    Memory: 130,
                  }).map(([heading, width]) => (
                    <Table.Th key={heading} w={width}>
                      {heading}
                    </Table.Th>
                  ))}
                </Table.Tr>
              </Table.Thead>
              <Table.Tbody>
                {runners.map((runner) => (
                  <RunnerRow key={runner.id} runner={runner} />
                ))}
              </Table.Tbody>
            </Table>
          ) : (
            <Text size="sm" c="dimmed">
              None is online.
            </Text>
          )}
        </Stack>

        <PhonesSection />
      </Stack>
    </Page>
  );
}
