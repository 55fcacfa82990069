import { currentIdentity, may, Route } from '@matinee/service-kit';
import { Body, Controller } from '@nestjs/common';
import { z } from 'zod';
import { Addresses, addressSchema } from './addresses.ts';
import { networkSchema, ownNetworks } from './networks.ts';
import { PairingWindow } from './pairing-window.ts';

export const originSchema = z
  .url({ protocol: /^https?$/, error: 'must be an http:// or https:// address' })
  .max(500);

const reachSchema = z
  .object({
    addresses: z.array(addressSchema),
    hasWindow: z.boolean().describe('Whether this server can open a pairing window.'),
    window: z.object({ url: z.string(), closesAt: z.date() }).optional(),
    networks: z.array(networkSchema).describe('Where you may open the window.'),
  })
  .meta({ id: 'PairingAddresses' });
type Reach = z.infer<typeof reachSchema>;

const checkSchema = z.strictObject({ url: originSchema });
const checkedSchema = z.object({ reachable: z.boolean(), reason: z.string().optional() });
const windowSchema = z.strictObject({
  address: z.string().max(100),
  minutes: z.number().positive().max(60).default(15),
});

@Controller()
export class AddressesController {
  constructor(
    private readonly addresses: Addresses,
    private readonly window: PairingWindow,
  ) {}

  @Route('GET', '/companion/addresses', {
    name: 'getPairingAddresses',
    summary: 'Says where a phone can reach this server',
    permission: 'write',
    reply: reachSchema,
    tool: false,
  })
  list(): Reach {
    const { isOffered: hasWindow, state: window } = this.window;
    const networks = hasWindow && may('operate', currentIdentity()) ? ownNetworks() : [];
    return { addresses: this.addresses.list(), hasWindow, window, networks };
  }

  @Route('POST', '/companion/address-check', {
    name: 'checkPairingAddress',
    summary: "Tries one of this server's own addresses",
    permission: 'write',
    reply: checkedSchema,
    tool: false,
  })
  async check(
    @Body({ schema: checkSchema }) { url }: z.infer<typeof checkSchema>,
  ): Promise<z.infer<typeof checkedSchema>> {
    const reason = await this.addresses.problemWith(new URL(url).origin);
    return { reachable: reason === undefined, reason };
  }

  @Route('PUT', '/companion/pairing-window', {
    name: 'openPairingWindow',
    summary: "Serves the phones' routes, and nothing else, on one network for a while",
    permission: 'operate',
    reply: reachSchema,
    tool: false,
  })
  async open(
    @Body({ schema: windowSchema }) { address, minutes }: z.infer<typeof windowSchema>,
  ): Promise<Reach> {
    await this.window.open(address, minutes);
    return this.list();
  }

  @Route('DELETE', '/companion/pairing-window', {
    name: 'closePairingWindow',
    summary: 'Closes the pairing window, and every connection through it',
    permission: 'operate',
    reply: reachSchema,
    tool: false,
  })
  async close(): Promise<Reach> {
    await this.window.close();
    return this.list();
  }
}
