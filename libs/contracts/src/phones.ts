import { jsonCodec } from '@matinee/steps';
import { z } from 'zod';
import { testOutline } from './documents.ts';

/** The engine of a run that a paired phone does by itself. No request can name it. */
export const phoneEngine = 'phone';

/** What `runs` keeps of a run that was started on a phone's own route. */
export const phoneRunOriginSchema = z.object({
  test: testOutline,
  uiTestId: z.string().optional(),
  versions: z.record(z.string(), z.int()),
  seed: z.string(),
  /** Its request had values that only the phone was sent, so it can't be run again. */
  lacksValues: z.boolean(),
});
export type PhoneRunOrigin = z.infer<typeof phoneRunOriginSchema>;
export const phoneRunOriginCodec = jsonCodec("phone run's origin", phoneRunOriginSchema);
