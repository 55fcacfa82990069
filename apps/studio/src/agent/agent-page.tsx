import { ActionIcon, Alert, Group, Text, Tooltip } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { FileCog, FileText, MessageSquare, Plus, Sparkles } from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';
import { useCan } from '../shared/api.ts';
import { Page } from '../shared/page.tsx';
import { StatusIcon } from '../shared/status.tsx';
import { Caption } from '../shared/text.tsx';
import { conversationsQuery, featuresQuery, isTest, markdownQuery } from './queries.ts';
import classes from './agent.module.css';

const link = {
  className: 'mantine-focus-auto',
  activeOptions: { exact: true, includeSearch: false },
};

function Sidebar(): ReactElement {
  const { write } = useCan();
  const files = useQuery(markdownQuery).data;
  const conversations = useQuery(conversationsQuery).data;
  const heading = { size: 'xs', fw: 600, c: 'dimmed', px: 8 };
  return (
    <nav className={classes.side} aria-label="Agent">
      <Link to="/ui/agent" {...link}>
        <Sparkles size={15} /> New chat
      </Link>
      <Group justify="space-between" mt="md" mih={28}>
        <Text {...heading}>Markdown tests</Text>
        {write && (
          <Tooltip label="New Markdown file">
            <ActionIcon
              aria-label="New Markdown file"
              renderRoot={(props) => (
                <Link {...props} to="/ui/agent/files/$fileId" params={{ fileId: 'new' }} />
              )}
            >
              <Plus size={15} />
            </ActionIcon>
          </Tooltip>
        )}
      </Group>
      {files?.map(({ id, path }) => (
        <Link key={id} to="/ui/agent/files/$fileId" params={{ fileId: id }} title={path} {...link}>
          {isTest(path) ? <FileText size={15} /> : <FileCog size={15} />}
          <span className={classes.clipped}>{path}</span>
        </Link>
      ))}
      {files?.length === 0 && (
        <Caption px={8}>Tests in plain words. Once one has passed, it runs with no model.</Caption>
      )}
      {Boolean(conversations?.length) && (
        <Text {...heading} mt="md" mb={4}>
          Chats and runs
        </Text>
      )}
      {conversations?.map(({ id, name, status }) => (
        <Link
          key={id}
          to="/ui/agent/conversations/$conversationId"
          params={{ conversationId: id }}
          title={name}
          {...link}
        >
          {status === 'waiting' ? (
            <MessageSquare size={15} />
          ) : (
            <StatusIcon status={status} size={15} />
          )}
          <span className={classes.clipped}>{name}</span>
        </Link>
      ))}
    </nav>
  );
}

export function AgentPage({ children, ...page }: ComponentProps<typeof Page>): ReactElement {
  return (
    <Page {...page} fill>
      <Sidebar />
      {children}
    </Page>
  );
}

/** Says why the agent is off, if it is. */
export function AgentIsOff(): ReactElement | undefined {
  const reason = useQuery(featuresQuery).data?.agent.reason;
  if (reason === undefined) return undefined;
  return (
    <Alert color="orange" title="The agent is off">
      {reason}. Markdown tests that have kept steps still run.
    </Alert>
  );
}
