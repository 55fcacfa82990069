import { queryOptions } from '@tanstack/react-query';
import { $api } from '../shared/api.ts';
import { listQuery } from '../shared/lists.ts';

// Holding and capturing are runs, which end by themselves.
const refetchInterval = 3000;

export const apksQuery = listQuery('/api/v1/ui-apks', 'apks');
export const devicesQuery = $api.queryOptions(
  'get',
  '/api/v1/runners',
  {},
  {
    select: ({ runners }) =>
      runners.flatMap(({ labels: { os, device, model } }) =>
        os === 'android' && device ? { device, model } : [],
      ),
    refetchInterval,
  },
);
export const leasesQuery = queryOptions({
  ...listQuery('/api/v1/ui-device-leases', 'leases'),
  refetchInterval,
});
export const snapshotsQuery = queryOptions({
  ...listQuery('/api/v1/ui-device-snapshots', 'snapshots'),
  refetchInterval,
});
export const trafficPolicyQuery = $api.queryOptions('get', '/api/v1/ui-tests/traffic-policy');
