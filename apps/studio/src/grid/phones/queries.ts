import { dataOf, type Schemas } from '@matinee/api-client';
import { queryOptions, useMutation, type UseMutationResult } from '@tanstack/react-query';
import { api, refresh, withId } from '../../shared/api.ts';
import { listQuery } from '../../shared/lists.ts';

export type Phone = Schemas['Phone'];

export const refetchInterval = 2000;

export const phonesQuery = queryOptions({
  ...listQuery('/api/v1/companion/devices', 'devices'),
  refetchInterval,
});

/** A change after which all that is known of phones is read again. `failure` titles its error. */
export function usePhoneChange<Given = void>(
  mutationFn: (given: Given) => Promise<unknown>,
  failure?: string,
): UseMutationResult<unknown, Error, Given> {
  return useMutation({
    mutationFn,
    onSettled: () => refresh('/api/v1/companion'),
    meta: { failure },
  });
}

export const control = (phone: { id: string }, body: Schemas['PhoneCommand']): Promise<unknown> =>
  dataOf(api.POST('/api/v1/companion/live/{id}/control', { ...withId(phone.id), body }));

export function healthOf({ status }: Phone): string {
  if (!status) return '';
  const heat = status.thermal === 'none' ? '' : `, ${status.thermal} heat`;
  return `${status.battery}%${status.charging ? ', charging' : ''}${heat}`;
}

export const modelOf = ({ model, androidVersion, private: isPrivate }: Phone): string =>
  [model, androidVersion && `Android ${androidVersion}`, isPrivate && 'private']
    .filter(Boolean)
    .join(' · ');
