import { dataOf, type Schemas } from '@matinee/api-client';
import { useMutation, type UseMutationResult, type UseQueryResult } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { reportPath } from '../runs/queries.ts';
import { $api, api, withId } from '../shared/api.ts';
import { listQuery } from '../shared/lists.ts';

export type Plan = Schemas['Plan'];
export type PlanInput = Schemas['PlanInput'] & Pick<Schemas['Plan'], 'tests'>;
export type PlanRun = Schemas['PlanRun'];

export const pollMs = 3000;

export const plansQuery = listQuery('/api/v1/plans', 'plans');

export function usePlan(id: string, refetchInterval?: number): UseQueryResult<Plan> {
  return $api.useQuery('get', '/api/v1/plans/{id}', withId(id), { refetchInterval });
}

/** Leads to the new run's report. */
export function useStart(
  start: () => Promise<{ data?: Schemas['Submitted'] }>,
): UseMutationResult<Schemas['Submitted'], Error, void> {
  const navigate = useNavigate();
  return useMutation({
    mutationFn: () => dataOf(start()),
    onSuccess: ({ taskId }) => navigate({ to: reportPath, params: { runId: taskId } }),
    meta: { failure: "The plan couldn't be started" },
  });
}

export const useRunPlan = (id: string): ReturnType<typeof useStart> =>
  useStart(() => api.POST('/api/v1/plans/{id}/run', { ...withId(id), body: {} }));
