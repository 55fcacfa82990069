import { ActionIcon, Badge, Tabs } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import { ChevronDown, ChevronUp } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { LiveDeviceLog } from '../android/device-log.tsx';
import { ChecksPanel, usePageCheck } from '../checks/checks-panel.tsx';
import type { Live } from '../live/session.ts';
import { $api, withId } from '../shared/api.ts';
import { Caption } from '../shared/text.tsx';
import { type ElementActions, ElementsPanel } from './elements-panel.tsx';
import classes from './recorder.module.css';

interface Entry {
  badge: string;
  colour: string;
  text: string;
  aside?: string;
  count: number;
}

function LogList({
  name,
  entries,
  dropped,
  empty,
}: {
  name: string;
  entries: Entry[];
  dropped?: number;
  empty: string;
}): ReactElement {
  return (
    // Reversed, so that it stays at its end as entries come.
    <div className={classes.journal} role="log" aria-label={name} tabIndex={0}>
      <div>
        {(entries.length === 0 || Boolean(dropped)) && (
          <Caption p="sm">{dropped ? `${dropped} older entries were left out.` : empty}</Caption>
        )}
        {entries.map(({ badge, colour, text, aside, count }, index) => (
          <div key={index} className={classes.entry}>
            <Badge color={colour} size="sm" fz={11} w={64}>
              {badge}
            </Badge>
            <span className={classes.message}>{text}</span>
            {count > 1 && <b>×{count}</b>}
            <span className={classes.aside}>{aside}</span>
          </div>
        ))}
      </div>
    </div>
  );
}

function problemCount(entries: Entry[]): ReactNode {
  const count = entries.filter(({ colour }) => colour === 'red').length;
  return (
    count > 0 && (
      <Badge color="red" size="sm" fz={11} px={6}>
        {count}
      </Badge>
    )
  );
}

/** The elements, log and requests of a page or a device, below its screen. */
export function Panels({ live, ...actions }: { live: Live } & ElementActions): ReactElement {
  const [tab, setTab] = useState<string | null>('elements');
  const [isOpen, setOpen] = useLocalStorage({
    key: 'recorder-panels',
    defaultValue: true,
    getInitialValueInEffect: false,
  });
  const { sessionId, status, platform } = live.session;
  const isPhone = platform === 'android';
  const pageCheck = usePageCheck(sessionId);
  const polled = { enabled: status === 'open', refetchInterval: 2000 };
  const logged = $api.useQuery('get', '/api/v1/live-sessions/{id}/console', withId(sessionId), {
    ...polled,
    enabled: polled.enabled && !isPhone,
  }).data;
  const { data: asked, error: whyNotAsked } = $api.useQuery(
    'get',
    '/api/v1/live-sessions/{id}/network',
    withId(sessionId),
    {
      ...polled,
      // A device has requests only if its traffic is captured.
      enabled: polled.enabled && (!isPhone || tab === 'network'),
    },
  );
  const noTraffic = whyNotAsked
    ? 'To see requests, start the recording with “Capture traffic”.'
    : 'The device has made no request.';

  const messages = (logged?.entries ?? []).map(({ level, text, location, count }): Entry => ({
    badge: level,
    colour: level === 'error' ? 'red' : 'orange',
    text,
    aside: location,
    count,
  }));
  const requests = (asked?.entries ?? []).map(
    ({ method, url, status: code, failure, count }): Entry => {
      const failed = failure !== undefined || (code ?? 0) >= 400;
      return {
        badge: String(code ?? (failed ? 'failed' : '…')),
        colour: failed ? 'red' : 'gray',
        text: `${method} ${url}`,
        aside: failure,
        count,
      };
    },
  );

  return (
    <Tabs
      className={classes.panels}
      data-open={isOpen || undefined}
      value={tab}
      keepMounted={false}
      onChange={setTab}
    >
      <div className={classes.panelBar}>
        <Tabs.List flex={1} aria-label={isPhone ? 'Device' : 'Page'} onClick={() => setOpen(true)}>
          <Tabs.Tab value="elements">Elements</Tabs.Tab>
          <Tabs.Tab value="console" rightSection={problemCount(messages)}>
            {isPhone ? 'Device log' : 'Console'}
          </Tabs.Tab>
          <Tabs.Tab value="network" rightSection={problemCount(requests)}>
            {isPhone ? 'Traffic' : 'Network'}
          </Tabs.Tab>
          <Tabs.Tab value="checks">Checks</Tabs.Tab>
        </Tabs.List>
        <ActionIcon
          pos="absolute"
          top={4}
          right={8}
          aria-label={isOpen ? 'Hide the panels' : 'Show the panels'}
          onClick={() => setOpen(!isOpen)}
        >
          {isOpen ? <ChevronDown size={16} /> : <ChevronUp size={16} />}
        </ActionIcon>
      </div>
      <Tabs.Panel value="elements" className={classes.panel}>
        {isOpen && <ElementsPanel live={live} {...actions} />}
      </Tabs.Panel>
      <Tabs.Panel value="console" className={classes.panel}>
        {isOpen && isPhone && <LiveDeviceLog session={live.session} />}
        {isOpen && !isPhone && (
          <LogList
            name="Console"
            entries={messages}
            dropped={logged?.dropped}
            empty="The page has logged no warning or error."
          />
        )}
      </Tabs.Panel>
      <Tabs.Panel value="network" className={classes.panel}>
        {isOpen && (
          <LogList
            name={isPhone ? 'Traffic' : 'Network'}
            entries={requests}
            dropped={asked?.dropped}
            empty={isPhone ? noTraffic : 'The page has made no request.'}
          />
        )}
      </Tabs.Panel>
      <Tabs.Panel value="checks" className={classes.panel}>
        {isOpen && <ChecksPanel session={live.session} pageCheck={pageCheck} />}
      </Tabs.Panel>
    </Tabs>
  );
}
