import type { Stored } from '@matinee/service-kit/stored';

export const stored: Stored = {
  schema: 'gateway',
  migrations: new URL('../migrations', import.meta.url),
  unused: {
    namespaces: `id = 'default'`,
    users: `id = 'first-admin'`,
    tokens: 'true',
    sign_in_attempts: 'true',
    audit: 'true',
  },
};
