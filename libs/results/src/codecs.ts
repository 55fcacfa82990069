import { anyList, jsonCodec, outlineOf } from '@matinee/steps';
import { z } from 'zod';
import type { Records } from './records.ts';
import { type Result, runStatuses } from './result.ts';

export const resultOutline = outlineOf<Result>({
  id: z.string(),
  status: z.enum(runStatuses),
  resultData: z.object({ extras: z.object({ steps: anyList }) }),
  artifacts: anyList,
});
export const resultCodec = jsonCodec('result', resultOutline);

const recordList = z.object({ entries: anyList, dropped: z.number() });
export const recordsCodec = jsonCodec(
  'record of console and network',
  outlineOf<Records>({ console: recordList, network: recordList }),
);
