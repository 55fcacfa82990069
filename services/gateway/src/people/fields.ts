import { z } from 'zod';

export const email = z.email('is not an e-mail address').max(254).toLowerCase();
export const newPassword = z.string().min(12, 'needs at least 12 characters').max(1000);
export const givenPassword = z.string().max(1000);
export const memberRole = z.enum(['admin', 'editor', 'viewer']);
export const linkCode = z.string().max(500);
export const linkSchema = z.object({
  link: z.string().describe('Shown only now. Pass it on to that person alone.'),
  expiresAt: z.date(),
});
