import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generate } from 'selfsigned';
import { scratchFolder } from '../platform/support/processes.ts';

export const soon = { timeout: 45_000, interval: 100 };
export const yearly = { cron: '0 3 1 7 *', timezone: 'Europe/Berlin' };
export const fail = { type: 'assertTitle', value: 'Never', timeoutMs: 50 };
export const visit = (url: string) => ({ type: 'goto', url });
export const statuses = ({ runs }) =>
  Object.fromEntries(runs.map(({ name, status }) => [name, status]));

/** `trusted` is a file for NODE_EXTRA_CA_CERTS. */
export async function certificateForLocalhost() {
  const { private: key, cert } = await generate([{ name: 'commonName', value: 'localhost' }], {
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 2, value: 'localhost' }] }],
  });
  const trusted = join(scratchFolder(), 'trusted.pem');
  writeFileSync(trusted, cert);
  return { key, cert, trusted };
}
