import { dataOf, type Schemas } from '@matinee/api-client';
import { queryOptions } from '@tanstack/react-query';
import { api, queryClient, withId } from '../../shared/api.ts';
import { everyPage } from '../../shared/lists.ts';

export type Phone = Schemas['Phone'];

export const refetchInterval = 2000;

export const phonesQuery = queryOptions({
  queryKey: ['phones', 'list'],
  queryFn: () =>
    everyPage(
      (options) => api.GET('/api/v1/companion/devices', options),
      (page) => page.devices,
    ),
  refetchInterval,
});

export const refresh = (): Promise<void> => queryClient.invalidateQueries({ queryKey: ['phones'] });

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
