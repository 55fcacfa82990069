import { dataOf, type Schemas } from '@matinee/api-client';
import { queryOptions } from '@tanstack/react-query';
import { $api, api, queryClient } from '../shared/api.ts';
import { listQuery } from '../shared/lists.ts';

export type Conversation = Schemas['Conversation'];
export type Entry = Schemas['AgentEntry'];

export const isAtWork = ({ status }: Pick<Conversation, 'status'>): boolean =>
  status === 'queued' || status === 'running';

export const featuresQuery = $api.queryOptions('get', '/api/v1/ai/features');

export const markdownQuery = listQuery('/api/v1/markdown-tests', 'documents');

export const conversationsQuery = $api.queryOptions(
  'get',
  '/api/v1/agent/conversations',
  {},
  {
    select: ({ conversations }) => conversations,
    refetchInterval: ({ state }) => (state.data?.conversations.some(isAtWork) ? 3000 : false),
  },
);

/** Each read waits for what is new, and adds it to what is known. */
// oxlint-disable-next-line typescript/explicit-function-return-type -- queryOptions infers it
export const conversationQuery = (id: string) =>
  queryOptions({
    queryKey: ['conversation', id],
    async queryFn({ queryKey, signal }): Promise<Conversation> {
      const known = queryClient.getQueryData<Conversation>(queryKey);
      const query = { after: known?.revision ?? 0, wait: known ? 25 : 0 };
      const now = await dataOf(
        api.GET('/api/v1/agent/conversations/{id}', { params: { path: { id }, query }, signal }),
      );
      if (known?.status !== now.status)
        void queryClient.invalidateQueries({ queryKey: conversationsQuery.queryKey });
      const all = [...(known?.entries ?? []), ...now.entries];
      const entries = [...new Map(all.map((entry) => [entry.id, entry])).values()];
      return { ...now, entries: entries.toSorted((a, b) => (a.id < b.id ? -1 : 1)) };
    },
    refetchInterval({ state: { data, error } }) {
      if (error) return 3000;
      return data && (isAtWork(data) || data.hasMore || data.kind === 'chat') ? 50 : false;
    },
    refetchOnWindowFocus: false,
    gcTime: 0,
  });

/** A path's folders, outermost first, such as `a/` and `a/b/`. */
export const foldersOf = (path: string): string[] =>
  [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));

export const isTest = (path: string): boolean => !/(^|\/)(setup|rules|teardown)\.md$/i.test(path);
