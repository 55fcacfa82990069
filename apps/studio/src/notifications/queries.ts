import { dataOf, type Schemas } from '@matinee/api-client';
import { queryOptions } from '@tanstack/react-query';
import { api } from '../shared/api.ts';

export type Channel = Schemas['Channel'];
export type Delivery = Schemas['Delivery'];

export const kinds: Record<Channel['kind'], string> = {
  slack: 'Slack',
  webhook: 'Webhook',
  email: 'E-mail',
};
export const occasions: Record<Channel['when'], string> = {
  change: 'When the result changes',
  failure: 'On each failure, and recovery',
  always: 'After every run',
};

export const channelsQuery = queryOptions({
  queryKey: ['notifications'],
  queryFn: () => dataOf(api.GET('/api/v1/notifications/channels')),
});
