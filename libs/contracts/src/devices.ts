import { z } from 'zod';

export const deviceLeaseSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    platform: z.literal('android').default('android'),
    app: z.string(),
    device: z.string(),
    status: z.enum(['pending', 'active', 'error', 'expired']),
    holdTaskId: z.string(),
    createdBy: z.string(),
    createdAt: z.coerce.date(),
    expiresAt: z.coerce.date(),
  })
  .meta({ id: 'DeviceLease' });
export type DeviceLease = z.infer<typeof deviceLeaseSchema>;

export const snapshotSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    app: z.string(),
    hasBlob: z.boolean().describe('Whether it has been captured.'),
    size: z.int().optional().describe('In bytes, compressed.'),
    createdBy: z.string(),
    createdAt: z.coerce.date(),
  })
  .meta({ id: 'DeviceSnapshot' });
export type DeviceSnapshot = z.infer<typeof snapshotSchema>;

export const maxSnapshotMegabytes = 40;
export const maxApkMegabytes = 200;

/** How a run or a live session on a device starts signed in. */
export const signedInFields = {
  deviceLeaseId: z
    .string()
    .max(500)
    .optional()
    .describe('On Android, a held device to use as it is.'),
  snapshotId: z.string().max(500).optional().describe('On Android, app data to restore first.'),
};

export const trafficFields = {
  captureTraffic: z
    .boolean()
    .optional()
    .describe("On Android, lists the device's requests, if the namespace allows that."),
  decryptHttps: z
    .boolean()
    .optional()
    .describe('On Android, opens up HTTPS with a certificate that the device has to trust.'),
};
