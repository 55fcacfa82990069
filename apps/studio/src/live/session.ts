import { notifications } from '@mantine/notifications';
import type { Schemas } from '@matinee/api-client';
import { useSuspenseQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { $api, queryClient, withId } from '../shared/api.ts';
import { type Stream, useStream } from './stream.ts';

export type Session = Schemas['LiveSession'];
export type Prompt = Schemas['LivePrompt'];

export interface PageState {
  url: string;
  tabs: { id: string; url: string; title: string; active: boolean }[];
  zoom?: number;
  snapshots?: boolean;
}

type Message =
  | { type: 'session'; session: Session }
  | ({ type: 'page' } & PageState)
  | { type: 'prompt-opened'; prompt: Prompt }
  | { type: 'prompt-closed'; id: string }
  | { type: 'notice'; text: string };

export interface Live {
  session: Session;
  stream: Stream;
  page?: PageState;
  /** A question that the browser would draw outside the page. */
  prompt?: Prompt;
  setPrompt: (prompt: Prompt | undefined) => void;
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- queryOptions infers it
export const sessionQuery = (id: string) =>
  $api.queryOptions('get', '/api/v1/live-sessions/{id}', withId(id), {
    staleTime: Infinity,
    gcTime: 0,
  });

/** Replies and the stream race each other, so an older state never replaces a newer one. */
export function keepSession(session: Session): Session {
  const kept = queryClient.setQueryData<Session>(
    sessionQuery(session.sessionId).queryKey,
    (known) => {
      const isOlder =
        known &&
        (known.revision > session.revision ||
          (known.status === 'ended' && session.status !== 'ended'));
      return isOlder ? known : session;
    },
  );
  return kept ?? session;
}

export function useLive(sessionId: string): Live {
  const session = useSuspenseQuery(sessionQuery(sessionId)).data;
  const [page, setPage] = useState<PageState>();
  const [prompt, setPrompt] = useState<Prompt>();

  const stream = useStream<Message>(
    session.status === 'ended' ? undefined : session.signalPath,
    (message) => {
      if (message.type === 'session') keepSession(message.session);
      else if (message.type === 'page') setPage(message);
      else if (message.type === 'prompt-opened') setPrompt(message.prompt);
      else if (message.type === 'prompt-closed')
        setPrompt((open) => (open?.id === message.id ? undefined : open));
      else notifications.show({ id: message.text, color: 'orange', message: message.text });
    },
  );
  return {
    session,
    stream,
    page,
    prompt: session.status === 'open' ? prompt : undefined,
    setPrompt,
  };
}
