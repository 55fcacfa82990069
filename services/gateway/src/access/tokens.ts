import { createHash, randomBytes } from 'node:crypto';
import { subjects } from '@matinee/contracts';
import { acrossNamespaces, Bus } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import type { Prisma, Token, TokenKind } from '../generated/client.ts';

export type TokenFields = Omit<Prisma.TokenCreateManyInput, 'hash' | 'namespace'>;
export type KnownToken = Prisma.TokenGetPayload<{ include: { user: true } }>;

// Tokens are long and random, so a fast hash is enough, and lets us find one by it.
export const hashOf = (secret: string): string => createHash('sha256').update(secret).digest('hex');
export const newSecret = (): string => `mat_${randomBytes(32).toString('base64url')}`;

@Injectable()
export class Tokens {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  async issue(fields: TokenFields): Promise<{ secret: string; token: Token }> {
    const secret = newSecret();
    return {
      secret,
      token: await this.database.token.create({ data: { ...fields, hash: hashOf(secret) } }),
    };
  }

  async find(secret: string, kind: TokenKind): Promise<KnownToken | undefined> {
    const token = await acrossNamespaces(() =>
      this.database.token.findUnique({
        where: { hash: hashOf(secret), kind },
        include: { user: true },
      }),
    );
    return token && (token.expiresAt === null || token.expiresAt > new Date()) ? token : undefined;
  }

  /** Ends a token, the cookies made from it, and their open streams. */
  async revoke(id: string): Promise<void> {
    const revoked = await this.database.token.findMany({
      where: { OR: [{ id }, { parentId: id }] },
      select: { id: true },
    });
    await this.database.token.deleteMany({ where: { id } });
    for (const token of revoked) this.bus.publish(subjects.tokenRevoked(token.id));
  }
}
