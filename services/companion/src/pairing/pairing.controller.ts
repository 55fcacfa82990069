import { conflict, currentIdentity, Postgres, Refusal, Route, sha256 } from '@matinee/service-kit';
import { shortText } from '@matinee/steps';
import { Body, Controller } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { z } from 'zod';
import { Database } from '../database.ts';
import { originSchema } from './addresses.controller.ts';
import { Addresses, pong } from './addresses.ts';
import { newCode, newToken } from './tokens.ts';

const codeMs = 5 * 60_000;

const offerSchema = z.strictObject({
  url: originSchema.optional().describe("Where the phone reaches us. By default, the server's."),
});
const offeredSchema = z.object({
  link: z.string().describe('What the QR holds.'),
  url: z.string(),
  code: z.string(),
  expiresAt: z.date(),
});
const pongSchema = z.object({ service: z.string(), protocol: z.int() });
const pairSchema = z.strictObject({ code: shortText, name: shortText });
const pairedSchema = z.object({ deviceId: z.string(), token: z.string(), namespace: z.string() });

// One statement, so that of two phones with one code, one is paired.
const pairSql = `
  WITH spent AS (DELETE FROM pairings WHERE hash = $1 AND "expiresAt" > now() RETURNING namespace, "createdBy")
  INSERT INTO devices (id, namespace, name, "tokenHash", "pairedBy")
  SELECT $2, namespace, $3, $4, "createdBy" FROM spent RETURNING namespace`;

@Controller()
export class PairingController {
  constructor(
    private readonly database: Database,
    private readonly postgres: Postgres,
    private readonly addresses: Addresses,
  ) {}

  @Route('POST', '/companion/pairings', {
    name: 'offerPairing',
    summary: 'Makes a code that pairs one phone, within five minutes',
    permission: 'write',
    reply: offeredSchema,
    tool: false,
  })
  async offer(
    @Body({ schema: offerSchema }) body: z.infer<typeof offerSchema>,
  ): Promise<z.infer<typeof offeredSchema>> {
    const given = body.url ?? this.addresses.list()[0]?.url;
    if (given === undefined)
      throw conflict(
        'no_address',
        'No phone can reach this server. Open the pairing window, or set MATINEE_PUBLIC_URL.',
      );
    const [url, code] = [new URL(given).origin, newCode()];
    const { expiresAt } = await this.database.pairing.create({
      data: {
        hash: sha256(code),
        createdBy: currentIdentity().name,
        expiresAt: new Date(Date.now() + codeMs),
      },
    });
    const link = `matinee://pair?${new URLSearchParams({ url, code }).toString()}`;
    return { link, url, code, expiresAt };
  }

  @Route('GET', '/companion/ping', {
    name: 'pingCompanion',
    summary: 'Tells a phone that this is a Matinee server',
    permission: 'public',
    reply: pongSchema,
  })
  ping(): z.infer<typeof pongSchema> {
    return pong;
  }

  @Route('POST', '/companion/pair', {
    name: 'pairPhone',
    summary: 'Gives a phone its token for a pairing code',
    permission: 'public',
    maxMegabytes: 1,
    reply: pairedSchema,
  })
  async pair(
    @Body({ schema: pairSchema }) { code, name }: z.infer<typeof pairSchema>,
  ): Promise<z.infer<typeof pairedSchema>> {
    const [deviceId, token] = [newId(), newToken()];
    const values = [sha256(code), deviceId, name, sha256(token)];
    const [paired] = (await this.postgres.pool.query<{ namespace: string }>(pairSql, values)).rows;
    if (!paired)
      throw new Refusal(401, 'unauthenticated', 'The pairing code is wrong, used or too old');
    return { deviceId, token, namespace: paired.namespace };
  }
}
