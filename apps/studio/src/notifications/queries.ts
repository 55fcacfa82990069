import type { Schemas } from '@matinee/api-client';
import { $api } from '../shared/api.ts';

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

export const channelsQuery = $api.queryOptions('get', '/api/v1/notifications/channels');
