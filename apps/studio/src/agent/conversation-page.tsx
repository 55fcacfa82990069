import { Button, Group, SegmentedControl, Switch } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import { dataOf } from '@matinee/api-client';
import { describeTokens } from '@matinee/results';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useParams } from '@tanstack/react-router';
import { type ReactElement, Suspense, useEffect, useRef, useState } from 'react';
import { Browser } from '../live/browser.tsx';
import { keepSession, sessionQuery, useLive } from '../live/session.ts';
import { api, useCan, withId } from '../shared/api.ts';
import { ButtonLink } from '../shared/controls.tsx';
import { triggerOf } from '../shared/forms.ts';
import { Loading, Pending } from '../shared/page.tsx';
import { StatusBadge } from '../shared/status.tsx';
import { Caption } from '../shared/text.tsx';
import { AgentPage } from './agent-page.tsx';
import { Composer } from './composer.tsx';
import { Entries, type View, views } from './entries.tsx';
import { type Conversation, conversationQuery, isAtWork } from './queries.ts';
import classes from './agent.module.css';

/** In a Markdown run the screen is only to watch: a click there would end up among its steps. */
function LiveScreen({ sessionId, toWatch }: { sessionId: string; toWatch: boolean }): ReactElement {
  const live = useLive(sessionId);
  return (
    <div className={classes.column} inert={toWatch}>
      <Browser live={live} />
    </div>
  );
}

function ChatActions({ sessionId }: { sessionId: string }): ReactElement | undefined {
  const session = useQuery(sessionQuery(sessionId)).data;
  const close = useMutation({
    mutationFn: () => dataOf(api.DELETE('/api/v1/live-sessions/{id}', withId(sessionId))),
    onSuccess: keepSession,
  });
  if (!session) return undefined;
  const { uiTestId: testId, status, steps } = session;
  return (
    <>
      {status !== 'ended' && (
        <Button variant="default" {...triggerOf(close)}>
          {session.platform === 'android' ? 'Release the device' : 'Close the browser'}
        </Button>
      )}
      <ButtonLink to="/ui/record/$sessionId" params={{ sessionId }} variant="default">
        Steps ({steps.length})
      </ButtonLink>
      {testId && (
        <ButtonLink to="/ui/tests/$testId" params={{ testId }}>
          Open the test
        </ButtonLink>
      )}
    </>
  );
}

function Log({ conversation }: { conversation: Conversation }): ReactElement {
  const [view, setView] = useLocalStorage<View>({
    key: 'conversation-view',
    defaultValue: 'Detailed',
  });
  const [follows, setFollows] = useState(isAtWork(conversation) || conversation.kind === 'chat');
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  useEffect(() => {
    if (follows) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  });
  return (
    <>
      <Group className={classes.bar} justify="space-between">
        <SegmentedControl
          size="xs"
          aria-label="View"
          data={[...views]}
          value={view}
          onChange={setView}
        />
        <Switch
          size="xs"
          label="Autofollow"
          checked={follows}
          onChange={() => setFollows(!follows)}
        />
      </Group>
      <div
        ref={scroller}
        className={classes.scroller}
        role="log"
        aria-label="Conversation"
        tabIndex={0}
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
          const isAtEnd = scrollHeight - scrollTop - clientHeight < 8;
          if (scrollTop < lastTop.current && !isAtEnd) setFollows(false);
          lastTop.current = scrollTop;
        }}
      >
        <Entries conversation={conversation} view={view} />
      </div>
    </>
  );
}

export function ConversationPage(): ReactElement {
  const { conversationId: id } = useParams({ from: '/ui/agent/conversations/$conversationId' });
  const { write } = useCan();
  const { data: conversation, error } = useQuery(conversationQuery(id));
  const stop = useMutation({
    mutationFn: () => api.POST('/api/v1/agent/conversations/{id}/cancel', withId(id)),
  });
  if (!conversation) return <Pending error={error} />;
  const { name, kind, status, tokens, sessionId } = conversation;
  const isChat = kind === 'chat';
  const isBusy = isAtWork(conversation);
  return (
    <AgentPage
      title={name}
      beside={
        <Group gap="xs" flex="none">
          {status !== 'waiting' && <StatusBadge status={status} />}
          <Caption>{describeTokens(tokens)}</Caption>
        </Group>
      }
      actions={
        write && (
          <>
            {isBusy && (
              <Button variant="default" {...triggerOf(stop)}>
                Stop
              </Button>
            )}
            {isChat && sessionId && !isBusy && <ChatActions sessionId={sessionId} />}
          </>
        )
      }
    >
      <div className={classes.column}>
        <Log key={id} conversation={conversation} />
        {isChat && write && (
          <div className={classes.composer}>
            <Composer
              minRows={1}
              placeholder="Ask for more steps or checks"
              disabled={isBusy}
              send={(message) =>
                api.POST('/api/v1/agent/conversations/{id}/messages', {
                  ...withId(id),
                  body: { message },
                })
              }
            />
          </div>
        )}
      </div>
      {sessionId && (isChat || isBusy) && (
        <SessionPane key={sessionId} sessionId={sessionId} toWatch={!isChat} />
      )}
    </AgentPage>
  );
}

/** A session is forgotten some time after its end, and its conversation is still worth reading. */
function SessionPane(props: { sessionId: string; toWatch: boolean }): ReactElement | undefined {
  if (!useQuery(sessionQuery(props.sessionId)).data) return undefined;
  return (
    <Suspense fallback={<Loading />}>
      <LiveScreen {...props} />
    </Suspense>
  );
}
