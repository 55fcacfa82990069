import { dataOf } from '@matinee/api-client';
import { pagesOf } from '@matinee/basics';
import { queryOptions } from '@tanstack/react-query';
import { api } from './api.ts';

/** Every page of a list that is short enough to choose from. */
export async function everyPage<Page extends { nextCursor: string | null }, Item>(
  read: (options: {
    params: { query: { cursor?: string; limit: number } };
  }) => Promise<{ data?: Page }>,
  itemsOf: (page: Page) => Item[],
): Promise<Item[]> {
  const items: Item[] = [];
  const pages = pagesOf((cursor) => dataOf(read({ params: { query: { cursor, limit: 500 } } })));
  for await (const page of pages) items.push(...itemsOf(page));
  return items;
}

export const environmentsQuery = queryOptions({
  queryKey: ['environments'],
  queryFn: () =>
    everyPage(
      (options) => api.GET('/api/v1/environments', options),
      (page) => page.environments,
    ),
});
export const signInsQuery = queryOptions({
  queryKey: ['sign-ins'],
  queryFn: () =>
    everyPage(
      (options) => api.GET('/api/v1/ui-storage-states', options),
      (page) => page.states,
    ),
});
export const filesQuery = queryOptions({
  queryKey: ['files'],
  queryFn: () =>
    everyPage(
      (options) => api.GET('/api/v1/ui-files', options),
      (page) => page.files,
    ),
});
