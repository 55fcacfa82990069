import { networkInterfaces } from 'node:os';
import { z } from 'zod';

export const networkSchema = z.object({
  name: z.string(),
  address: z.string(),
  isLoopback: z.boolean().describe('A phone reaches it only through a forwarded USB port.'),
});
export type Network = z.infer<typeof networkSchema>;

/** This machine's IPv4 networks, with loopback last. */
export function ownNetworks(): Network[] {
  return Object.entries(networkInterfaces())
    .flatMap(([name, addresses = []]) =>
      addresses
        .filter(({ family, address }) => family === 'IPv4' && !address.startsWith('169.254.'))
        .map(({ address, internal }) => ({ name, address, isLoopback: internal })),
    )
    .toSorted((a, b) => Number(a.isLoopback) - Number(b.isLoopback));
}
