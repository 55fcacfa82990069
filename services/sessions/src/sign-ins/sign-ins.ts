import { signInCodec } from '@matinee/contracts';
import { currentIdentity, invalid, Sealer } from '@matinee/service-kit';
import type { StorageState } from '@matinee/steps';
import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { z } from 'zod';
import { Database } from '../database.ts';

export const signInSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    platform: z.literal('web').default('web'),
    origins: z.array(z.string()).describe('The origins and cookie domains that it covers.'),
    createdBy: z.string(),
    createdAt: z.date(),
  })
  .meta({ id: 'SignIn' });
export type SignIn = z.infer<typeof signInSchema>;

/** Saved sign-ins. They are always encrypted, and only a job is ever given one's content. */
@Injectable()
export class SignIns {
  constructor(
    private readonly database: Database,
    private readonly sealer: Sealer,
  ) {}

  async save(name: string, state: StorageState, id = newId()): Promise<SignIn> {
    const origins = [
      ...new Set([
        ...state.origins.map(({ origin }) => origin),
        ...state.cookies.map(({ domain }) => domain),
      ]),
    ];
    const sealed = this.sealer.seal(JSON.stringify(state), `sign-in ${id}`);
    await this.database.signIn.createMany({
      data: { id, name, origins, sealed, createdBy: currentIdentity().name },
      skipDuplicates: true,
    });
    return this.describe(id);
  }

  async describe(id: string): Promise<SignIn> {
    return signInSchema.parse(
      await this.database.signIn.findFirstOrThrow({ where: { id }, omit: { sealed: true } }),
    );
  }

  async open(id: string): Promise<StorageState> {
    const row = await this.database.signIn.findFirst({ where: { id } });
    if (!row) throw invalid(`saved sign-in state "${id}" not found or expired`);
    return signInCodec.decode(this.sealer.open(row.sealed, `sign-in ${id}`));
  }
}
