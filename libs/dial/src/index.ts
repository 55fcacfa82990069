import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { networkInterfaces } from 'node:os';
import {
  type Endpoint,
  endpointRefusal,
  hostRefusal,
  isLocalhostName,
  type Surroundings,
} from '@matinee/guard';

export class AddressRefused extends Error {}

const loopback = [
  { address: '127.0.0.1', family: 4 },
  { address: '::1', family: 6 },
];

function resolve(host: string): Promise<LookupAddress[]> {
  return isLocalhostName(host) ? Promise.resolve(loopback) : lookup(host, { all: true });
}

/** Resolved anew for each connection to such a port, because a service's address can change. */
async function surroundingsOf(port: number, innerPorts: Endpoint[]): Promise<Surroundings> {
  const named = innerPorts.filter((inner) => inner.port === port);
  if (named.length === 0) return { innerPorts: [], ownAddresses: [] };
  const found = await Promise.all(named.map(({ host }) => resolve(host).catch(() => [])));
  return {
    innerPorts: [...named, ...found.flat().map(({ address }) => ({ host: address, port }))],
    ownAddresses: Object.values(networkInterfaces()).flatMap((list = []) =>
      list.map(({ address }) => address),
    ),
  };
}

/** The addresses of an endpoint. Throws AddressRefused if the rule forbids any of them. */
export async function allowedAddresses(
  { host, port }: Endpoint,
  innerPorts: Endpoint[],
): Promise<LookupAddress[]> {
  const byName = hostRefusal(host);
  if (byName) throw new AddressRefused(byName);
  const [addresses, surroundings] = await Promise.all([
    resolve(host),
    surroundingsOf(port, innerPorts),
  ]);
  for (const { address } of addresses) {
    const refusal = endpointRefusal({ host: address, port }, surroundings);
    if (refusal) throw new AddressRefused(refusal);
  }
  return addresses;
}

/** Connects to the very addresses that were checked, so a name can't change in between. */
export async function dial(
  endpoint: Endpoint,
  innerPorts: Endpoint[],
  signal: AbortSignal,
): Promise<Socket> {
  const addresses = await allowedAddresses(endpoint, innerPorts);
  signal.throwIfAborted();
  const socket = connect({
    ...endpoint,
    noDelay: true,
    autoSelectFamily: true,
    // Node gives an address up after 250 ms, which a distant server can't meet.
    autoSelectFamilyAttemptTimeout: 2000,
    lookup: (_host, _options, found) => process.nextTick(found, null, addresses),
  });
  socket.on('error', () => socket.destroy());
  signal.addEventListener('abort', () => socket.destroy(), { once: true });
  await once(socket, 'connect', { signal });
  return socket;
}

const causes: Record<string, string> = {
  ECONNREFUSED: 'refused the connection (ERR_CONNECTION_REFUSED)',
  ECONNRESET: 'reset the connection (ERR_CONNECTION_RESET)',
  ETIMEDOUT: 'did not answer (ERR_CONNECTION_TIMED_OUT)',
  EHOSTUNREACH: 'is unreachable (ERR_ADDRESS_UNREACHABLE)',
  ENETUNREACH: 'is unreachable (ERR_ADDRESS_UNREACHABLE)',
  ENOTFOUND: 'is not a known name (ERR_NAME_NOT_RESOLVED)',
  EAI_AGAIN: 'could not be looked up (ERR_NAME_NOT_RESOLVED)',
};

export function authorityOf({ host, port }: Endpoint): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

export function describeFailure(endpoint: Endpoint, error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException;
  const where = authorityOf(endpoint);
  if (error instanceof AddressRefused) return `the address rule refuses ${where}: ${message}`;
  return `${where} ${causes[code] ?? `could not be reached: ${message}`}`;
}
