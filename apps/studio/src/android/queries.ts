import { dataOf } from '@matinee/api-client';
import { queryOptions } from '@tanstack/react-query';
import { api } from '../shared/api.ts';
import { everyPage } from '../shared/lists.ts';

// Holding and capturing are runs, which end by themselves.
const refetchInterval = 3000;

// Under the key of files, so that it is read again whenever they are.
export const apksQuery = queryOptions({
  queryKey: ['files', 'apks'],
  queryFn: () =>
    everyPage(
      (options) => api.GET('/api/v1/ui-apks', options),
      (page) => page.apks,
    ),
});
export const devicesQuery = queryOptions({
  queryKey: ['android-devices'],
  queryFn: async () =>
    (await dataOf(api.GET('/api/v1/runners'))).runners.flatMap(
      ({ labels: { os, device, model } }) => (os === 'android' && device ? { device, model } : []),
    ),
  refetchInterval,
});
export const leasesQuery = queryOptions({
  queryKey: ['device-leases'],
  queryFn: () =>
    everyPage(
      (options) => api.GET('/api/v1/ui-device-leases', options),
      (page) => page.leases,
    ),
  refetchInterval,
});
export const snapshotsQuery = queryOptions({
  queryKey: ['device-snapshots'],
  queryFn: () =>
    everyPage(
      (options) => api.GET('/api/v1/ui-device-snapshots', options),
      (page) => page.snapshots,
    ),
  refetchInterval,
});
export const trafficPolicyQuery = queryOptions({
  queryKey: ['traffic-policy'],
  queryFn: () => dataOf(api.GET('/api/v1/ui-tests/traffic-policy')),
});
