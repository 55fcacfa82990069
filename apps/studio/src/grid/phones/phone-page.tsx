import { ActionIcon, Box, Code, Group, Stack, Tabs, Text } from '@mantine/core';
import { useSuspenseQuery } from '@tanstack/react-query';
import { Link, useParams } from '@tanstack/react-router';
import { ArrowLeft, Smartphone } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useCan } from '../../shared/api.ts';
import { CopyIcon } from '../../shared/no-runner.tsx';
import { EmptyState, Page } from '../../shared/page.tsx';
import { Muted } from '../../shared/text.tsx';
import { Clips } from './clips.tsx';
import { Elements, useInspector } from './elements.tsx';
import { History } from './history.tsx';
import { LoadTests } from './load-tests.tsx';
import { Mirror } from './mirror.tsx';
import { PhoneState } from './phones-section.tsx';
import { healthOf, modelOf, type Phone, phonesQuery } from './queries.ts';
import { RecentRuns } from './recent-runs.tsx';
import { RunForms } from './run-forms.tsx';

function Browser({
  phone: { id, capabilities, labels, attachedBy },
}: {
  phone: Phone;
}): ReactElement {
  if (!capabilities.includes('browser-cdp'))
    return (
      <Text size="sm">Turn on the browser bridge in the companion app to run web tests on it.</Text>
    );
  const command = [
    `MATINEE_RUNNER_CDP_ENDPOINT=${location.origin.replace(/^http/, 'ws')}/api/v1/companion/cdp/${id}`,
    'MATINEE_RUNNER_CDP_OWN_NETWORK=1 MATINEE_TOKEN=…',
    `matinee runner --url ${location.origin} --engines chromium --slots 1`,
  ].join(' \\\n');
  return (
    <Stack gap="xs">
      <Text size="sm">
        {attachedBy
          ? `A runner of “${attachedBy}” is attached to its WebView ${labels?.webview ?? ''}.`
          : `This runner takes web tests, and runs them in the phone’s WebView ${labels?.webview ?? ''}.`}{' '}
        Pages there can reach all that the phone’s own network can.
      </Text>
      <Group gap={4} wrap="nowrap" align="start">
        <Code block flex={1} miw={0} style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
          {command}
        </Code>
        <CopyIcon text={command} what="the command" />
      </Group>
    </Stack>
  );
}

function PhonePanels({ phone }: { phone: Phone }): ReactElement {
  const { write } = useCan();
  const inspector = useInspector(phone);
  const isUsable = write && phone.online;
  const panels = Object.entries({
    ...(isUsable && {
      Run: <RunForms phone={phone} />,
      Load: <LoadTests phone={phone} />,
      Elements: <Elements phone={phone} inspector={inspector} />,
      Clips: <Clips />,
      Browser: <Browser phone={phone} />,
    }),
    History: <History deviceId={phone.id} />,
  });
  const [chosen, choose] = useState<string | null>(null);
  const shown = panels.some(([name]) => name === chosen) ? chosen : panels[0]?.[0];
  const isInspecting = shown === 'Elements' && inspector.screen !== undefined;
  return (
    <Group align="start" gap="xl" maw={1400} mx="auto">
      {isUsable && (
        <Box w={340}>
          <Mirror
            phone={phone}
            {...(isInspecting && { outlined: inspector.outlined, onPick: inspector.pickAt })}
          />
        </Box>
      )}
      <Stack flex={1} miw={380} gap="lg">
        <Tabs value={shown} onChange={choose} keepMounted={false}>
          <Tabs.List mb="md">
            {panels.map(([name]) => (
              <Tabs.Tab key={name} value={name}>
                {name}
              </Tabs.Tab>
            ))}
          </Tabs.List>
          {panels.map(([name, panel]) => (
            <Tabs.Panel key={name} value={name}>
              {panel}
            </Tabs.Panel>
          ))}
        </Tabs>
        <RecentRuns deviceId={phone.id} />
      </Stack>
    </Group>
  );
}

export function PhonePage(): ReactElement {
  const { id } = useParams({ strict: false });
  const phone = useSuspenseQuery(phonesQuery).data.find((one) => one.id === id);
  const back = (
    <ActionIcon component={Link} to="/ui/grid" aria-label="Back to the grid">
      <ArrowLeft size={18} />
    </ActionIcon>
  );
  if (!phone)
    return (
      <Page title="Phone" before={back}>
        <EmptyState icon={Smartphone} title="No such phone" text="It may have been unpaired." />
      </Page>
    );
  return (
    <Page
      title={phone.name}
      before={back}
      beside={<PhoneState phone={phone} />}
      actions={
        <Muted>
          {[modelOf(phone), phone.online && healthOf(phone)].filter(Boolean).join(' · ')}
        </Muted>
      }
    >
      <PhonePanels key={phone.id} phone={phone} />
    </Page>
  );
}
