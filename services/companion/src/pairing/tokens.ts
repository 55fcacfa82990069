import { randomBytes } from 'node:crypto';

export const newToken = (): string => `matd_${randomBytes(32).toString('base64url')}`;
export const newCode = (): string => randomBytes(16).toString('base64url');
