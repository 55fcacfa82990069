import { createHash, randomBytes } from 'node:crypto';

// Codes and tokens are long and random, so a fast hash is enough, and lets us find one by it.
export const hashOf = (secret: string): string => createHash('sha256').update(secret).digest('hex');
export const newToken = (): string => `matd_${randomBytes(32).toString('base64url')}`;
export const newCode = (): string => randomBytes(16).toString('base64url');
