import { Badge, Button, Group, Stack, Text, Title } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { counted } from '@matinee/basics';
import { useQuery, useSuspenseQuery } from '@tanstack/react-query';
import type { ReactElement, ReactNode } from 'react';
import { AddButton, DeleteButton } from '../settings/controls.tsx';
import { Section, SettingsTable } from '../settings/section.tsx';
import { api, useCan, withId } from '../shared/api.ts';
import { TextLink } from '../shared/controls.tsx';
import { CopyIcon } from '../shared/no-runner.tsx';
import { formatBytes, TimeAgo } from '../shared/units.tsx';
import { CaptureDialog, HoldDialog, PolicyDialog, type TrafficPolicy } from './device-dialogs.tsx';
import { leasesQuery, snapshotsQuery, trafficPolicyQuery } from './queries.ts';

const colours = { pending: 'blue', active: 'green', error: 'red', expired: 'gray' };

interface PartProps {
  title: string;
  action: ReactNode;
  children: ReactNode;
}

function Part({ title, action, children }: PartProps): ReactElement {
  return (
    <section aria-label={title}>
      <Group justify="space-between" mb={4}>
        <Title order={3} size="h5">
          {title}
        </Title>
        {useCan().write && action}
      </Group>
      {children}
    </section>
  );
}

function Leases(): ReactElement {
  return (
    <Part title="Held devices" action={<AddButton label="Hold a device" dialog={HoldDialog} />}>
      <SettingsTable
        section="android"
        title="Held devices"
        query={useQuery(leasesQuery)}
        whenEmpty="A held device keeps its app signed in, for the runs that name it."
        columns={[
          { title: 'App', cell: ({ app }) => app },
          { title: 'Device', cell: ({ device }) => device },
          {
            title: 'Status',
            width: 140,
            cell: ({ status, holdTaskId: runId }) => (
              <Group gap="xs">
                <Badge color={colours[status]}>{status}</Badge>
                {status === 'error' && (
                  <TextLink to="/ui/runs/uitest/$runId/report" params={{ runId }} inherit>
                    Why
                  </TextLink>
                )}
              </Group>
            ),
          },
          {
            title: 'Until',
            width: 120,
            cell: ({ expiresAt }) =>
              new Date(expiresAt).toLocaleDateString(undefined, { dateStyle: 'medium' }),
          },
        ]}
        actions={({ id, name }) => (
          <>
            <CopyIcon text={id} what={`the id of ${name}`} />
            <DeleteButton
              verb="Release"
              name={name}
              consequence="The next job on this device may clear the app's data."
              changes="/api/v1/ui-device-leases"
              submit={() => api.DELETE('/api/v1/ui-device-leases/{id}', withId(id))}
            />
          </>
        )}
      />
    </Part>
  );
}

function Snapshots(): ReactElement {
  return (
    <Part title="Snapshots" action={<AddButton label="Take a snapshot" dialog={CaptureDialog} />}>
      <SettingsTable
        section="android"
        title="Snapshots"
        query={useQuery(snapshotsQuery)}
        whenEmpty="A snapshot is an encrypted copy of an app's data, which any device can start from."
        columns={[
          { title: 'App', cell: ({ app }) => app },
          {
            title: 'Size',
            cell: ({ hasBlob, size = 0 }) =>
              hasBlob ? formatBytes(size) : 'Not captured. Its run is under Runs.',
          },
          { title: 'Taken', width: 120, cell: ({ createdAt }) => <TimeAgo time={createdAt} /> },
        ]}
        actions={({ id, name }) => (
          <>
            <CopyIcon text={id} what={`the id of ${name}`} />
            <DeleteButton
              name={name}
              consequence="Runs that name this snapshot won't start."
              changes="/api/v1/ui-device-snapshots"
              submit={() => api.DELETE('/api/v1/ui-device-snapshots/{id}', withId(id))}
            />
          </>
        )}
      />
    </Part>
  );
}

function inWords({ captureEnabled, retentionDays: days }: TrafficPolicy): string {
  const period = `for ${counted(days, 'day')}`;
  const capture = captureEnabled
    ? "Runs and sessions may capture a device's traffic."
    : 'No traffic is captured, whatever a run asks. Network rules still apply.';
  return `${capture} What was captured is kept ${days ? period : 'as long as other evidence'}.`;
}

export function AndroidSettings(): ReactElement {
  const policy = useSuspenseQuery(trafficPolicyQuery).data;
  const [opened, { open, close }] = useDisclosure();
  return (
    <Section name="android" about="How apps stay signed in, and what is kept of their traffic.">
      <Stack gap="xl">
        <Part
          title="Traffic"
          action={
            <Button variant="default" onClick={open}>
              Change
            </Button>
          }
        >
          <Text size="sm">{inWords(policy)}</Text>
        </Part>
        <Leases />
        <Snapshots />
      </Stack>
      {opened && <PolicyDialog now={policy} onClose={close} />}
    </Section>
  );
}
