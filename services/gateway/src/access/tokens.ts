import { randomBytes } from 'node:crypto';
import { subjects } from '@matinee/contracts';
import { acrossNamespaces, Bus, type Identity, sha256 } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import type { Prisma, Token, TokenKind } from '../generated/client.ts';

export type TokenFields = Omit<Prisma.TokenCreateManyInput, 'hash' | 'namespace'>;
export type KnownToken = Prisma.TokenGetPayload<{ include: { user: true } }>;

export const newSecret = (): string => `mat_${randomBytes(32).toString('base64url')}`;

const isCurrent = ({ expiresAt }: Token): boolean => expiresAt === null || expiresAt > new Date();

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
      token: await this.database.token.create({ data: { ...fields, hash: sha256(secret) } }),
    };
  }

  async find(secret: string, kind: TokenKind): Promise<KnownToken | undefined> {
    const token = await acrossNamespaces(() =>
      this.database.token.findUnique({
        where: { hash: sha256(secret), kind },
        include: { user: true },
      }),
    );
    return token && isCurrent(token) ? token : undefined;
  }

  /** Finds a token that works once. Of two who come with it at the same moment, one gets it. */
  async spend(secret: string, kind: TokenKind): Promise<KnownToken | undefined> {
    const token = await this.find(secret, kind);
    if (!token) return undefined;
    const { count } = await acrossNamespaces(() =>
      this.database.token.deleteMany({ where: { hash: token.hash } }),
    );
    return count > 0 ? token : undefined;
  }

  /** Whether the token that an identity came from, if any, still works. */
  async isValid({ tokenId: id, tokenCreatedAt }: Identity): Promise<boolean> {
    if (id === undefined) return true;
    const token = await acrossNamespaces(() => this.database.token.findUnique({ where: { id } }));
    if (!token || !isCurrent(token)) return false;
    return tokenCreatedAt === undefined || tokenCreatedAt === token.createdAt.getTime();
  }

  /** Ends a token, the cookies made from it, and their open streams. */
  revoke(id: string): Promise<void> {
    return this.revokeWhere({ OR: [{ id }, { parentId: id }] });
  }

  signOutEverywhere(userId: string, exceptId?: string): Promise<void> {
    return this.revokeWhere({ userId, kind: { in: ['cookie', 'reset'] }, id: { not: exceptId } });
  }

  async revokeWhere(where: Prisma.TokenWhereInput): Promise<void> {
    const ids = await this.idsOf(where);
    await acrossNamespaces(() => this.database.token.deleteMany({ where }));
    for (const id of ids) this.bus.publish(subjects.tokenRevoked(id));
  }

  /** A stream that is opened again has the user's roles as they are now. */
  async endStreamsOf(userId: string): Promise<void> {
    for (const id of await this.idsOf({ userId })) this.bus.publish(subjects.tokenRevoked(id));
  }

  private async idsOf(where: Prisma.TokenWhereInput): Promise<string[]> {
    const tokens = await acrossNamespaces(() =>
      this.database.token.findMany({ where, select: { id: true } }),
    );
    return tokens.map(({ id }) => id);
  }
}
