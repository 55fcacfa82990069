import { pageQuerySchema, Refusal } from '@matinee/service-kit';
import { z } from 'zod';

/** Where the routes that concern one phone are. */
export const live = '/companion/live/:id';

export const waitSchema = z.object({
  wait: z.coerce.number().min(0).max(25).default(0).describe('Seconds to hold the reply.'),
});
export type Wait = z.infer<typeof waitSchema>;

export const byDeviceSchema = pageQuerySchema.extend({ deviceId: z.string().max(100).optional() });
export type ByDevice = z.infer<typeof byDeviceSchema>;

export const wrongType = (message: string): Refusal =>
  new Refusal(415, 'unsupported_type', message);

export function refuseLarger(body: Buffer, kilobytes: number): void {
  if (body.length > kilobytes * 1024)
    throw new Refusal(413, 'too_large', `The body is over the limit of ${kilobytes} kB`);
}
