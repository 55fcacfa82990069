import { readdirSync } from 'node:fs';
import type { Api } from '@matinee/testing/api';

/** Sweeps all the time. A test that wants a blob reclaimed moves its mark into the past. */
export const hasty = { MATINEE_SWEEP_SECONDS: '0.3', MATINEE_BLOB_GRACE_SECONDS: '3600' };

export const blobsIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => name.slice(-64))
    .filter((name) => /^[\da-f]{64}$/.test(name));

export const runSaved = async (api: Api, id: string, settings = {}) =>
  api.verdict((await api.post(`/ui-tests/${id}/run`, { recordVideo: false, ...settings })).taskId);
