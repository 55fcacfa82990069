import { dataOf, type Schemas } from '@matinee/api-client';
import {
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryResult,
} from '@tanstack/react-query';
import { api, queryClient } from '../shared/api.ts';
import { everyPage } from '../shared/lists.ts';

export type Baseline = Schemas['Baseline'];
export type Decision = Schemas['VisualDecision'];

/** Pending baselines that changed in the same way. */
export interface Change {
  id: string;
  baselines: Baseline[];
}

export const refresh = (): Promise<void> => queryClient.invalidateQueries({ queryKey: ['visual'] });

export function useBaselines(uiTestId: string): UseQueryResult<Baseline[]> {
  return useQuery({
    queryKey: ['visual', 'baselines', uiTestId],
    queryFn: () =>
      everyPage(
        ({ params }) =>
          api.GET('/api/v1/ui-visual/baselines', {
            params: { query: { ...params.query, uiTestId } },
          }),
        (page) => page.baselines,
      ),
  });
}

interface Review {
  action: 'approve' | 'reject';
  ids: string[];
}

export function useReview(): UseMutationResult<{ decision?: Decision }, Error, Review> {
  return useMutation({
    mutationFn: (body: Review) => dataOf(api.POST('/api/v1/ui-visual/decisions', { body })),
    onSettled: refresh,
    meta: { failure: "The decision wasn't saved" },
  });
}

export function useUndo(): UseMutationResult<Decision, Error, string> {
  return useMutation({
    mutationFn: (id: string) =>
      dataOf(api.POST('/api/v1/ui-visual/decisions/{id}/undo', { params: { path: { id } } })),
    onSettled: refresh,
    meta: { failure: "That couldn't be undone" },
  });
}

export function conditionsOf({ browser, viewport, device, os }: Baseline): string {
  return [browser, viewport, device, os].filter(Boolean).join(' · ') || 'Every engine and viewport';
}
