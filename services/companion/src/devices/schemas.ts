import { labelsSchema } from '@matinee/contracts';
import { jsonCodec, shortText } from '@matinee/steps';
import { z } from 'zod';

export const capabilities = [
  'scenario',
  'load',
  'install',
  'mirror',
  'control',
  'audio',
  'messages',
  'rotate',
  'browser-cdp',
] as const;
export type Capability = (typeof capabilities)[number];

export const healthSchema = z.strictObject({
  battery: z.int().min(0).max(100),
  charging: z.boolean(),
  thermal: z.enum(['none', 'light', 'moderate', 'severe', 'critical']),
});
export type Health = z.infer<typeof healthSchema>;

const aboutSchema = z.object({
  model: shortText,
  androidVersion: shortText,
  appVersion: shortText,
  private: z.boolean(),
  capabilities: z.array(z.enum(capabilities)).max(50),
  labels: labelsSchema,
});

export const healthCodec = jsonCodec("phone's status", healthSchema);
/** It is empty until the first hello. */
export const aboutCodec = jsonCodec("phone's description", aboutSchema.partial());

export const helloSchema = z.strictObject({
  ...aboutSchema.shape,
  boot: shortText,
  status: healthSchema,
});
export type Hello = z.infer<typeof helloSchema>;

export const phoneSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    online: z.boolean(),
    ...aboutSchema.partial().shape,
    capabilities: z.array(z.enum(capabilities)).describe('What it can do now.'),
    status: healthSchema.optional(),
    maxUsers: z.int().describe('The most users of a load job that its heat and battery allow.'),
    attachedBy: z.string().optional().describe('Whose runner is attached to its browser.'),
    listening: z.boolean(),
    pairedBy: z.string(),
    pairedAt: z.date(),
    seenAt: z.date(),
  })
  .meta({ id: 'Phone' });
export type Phone = z.infer<typeof phoneSchema>;
