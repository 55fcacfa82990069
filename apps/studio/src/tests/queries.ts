import { dataOf, type Schemas } from '@matinee/api-client';
import type { Test } from '@matinee/steps';
import { $api, api, queryClient, refresh } from '../shared/api.ts';

export type SavedTest = Schemas['SavedTest'];

export const groupsQuery = $api.queryOptions('get', '/api/v1/ui-tests/groups');

/** The heals that are on offer, and the tests that a plan picks, change with the tests. */
export async function refreshTests(): Promise<void> {
  await Promise.all([
    refresh('/api/v1/ui-tests', '/api/v1/runner-tasks/{id}/heals'),
    queryClient.invalidateQueries({ queryKey: ['post', '/api/v1/plans/preview'] }),
  ]);
}

export const readTest = (id: string, version?: number): Promise<SavedTest> =>
  dataOf(api.GET('/api/v1/ui-tests/{id}', { params: { path: { id }, query: { version } } }));

export async function createTest(test: Test, folder?: string): Promise<SavedTest> {
  const saved = await dataOf(api.POST('/api/v1/ui-tests', { body: { ...test, folder } }));
  void refreshTests();
  return saved;
}

export const copyOf = (test: Test): Test => ({
  ...test,
  name: `${test.name.slice(0, 490)} (copy)`,
});

/** A folder as someone typed it, such as " Shop / Checkout/", in the form that is stored. */
export const tidyFolder = (typed: string): string =>
  typed
    .split('/')
    .map((part) => part.trim())
    .filter(Boolean)
    .join('/');
