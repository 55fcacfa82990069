import { dayMs, daysFromNow } from '@matinee/basics';
import { acrossNamespaces, forbidden, inNamespace } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { AuditLog } from '../audit/audit-log.ts';
import { Database } from '../database.ts';
import type { User } from '../generated/client.ts';
import { PublicAddress } from '../public-address.ts';
import { firstNamespace } from './first-admin.ts';
import { type KnownToken, type TokenFields, Tokens } from './tokens.ts';

/** The studio's sessions. */
@Injectable()
export class Cookies {
  constructor(
    private readonly database: Database,
    private readonly tokens: Tokens,
    private readonly address: PublicAddress,
    private readonly audit: AuditLog,
  ) {}

  async find(request: FastifyRequest): Promise<KnownToken | undefined> {
    const secret = this.address.readCookie(request);
    return secret === undefined ? undefined : this.tokens.find(secret, 'cookie');
  }

  /** Where a user starts out. */
  async homeOf({ id: userId, global }: User): Promise<string | undefined> {
    if (global) return firstNamespace;
    const first = await acrossNamespaces(() =>
      this.database.membership.findFirst({ where: { userId }, orderBy: { namespace: 'asc' } }),
    );
    return first?.namespace;
  }

  async signInUser(
    user: User,
    reply: FastifyReply,
    how: { action: string; namespace?: string },
  ): Promise<void> {
    const namespace = how.namespace ?? (await this.homeOf(user));
    if (namespace === undefined)
      throw forbidden('You have no role in any namespace. Ask an admin for an invitation.');
    // The provider is asked again each day, so that whoever it has shut out is out here too.
    const expiresAt = daysFromNow(how.action === 'signInWithSso' ? 1 : 30);
    await this.set(reply, how.action, namespace, {
      name: user.name,
      role: 'viewer',
      userId: user.id,
      expiresAt,
    });
  }

  /** The cookie ends with the token. */
  signInToken(token: KnownToken, reply: FastifyReply): Promise<void> {
    const { id: parentId, name, role, global, userId, namespace } = token;
    const expiresAt = new Date(
      Math.min(Date.now() + 30 * dayMs, token.expiresAt?.getTime() ?? Infinity),
    );
    return this.set(reply, 'signInWithToken', namespace, {
      name,
      role,
      global,
      userId,
      parentId,
      expiresAt,
    });
  }

  private async set(
    reply: FastifyReply,
    action: string,
    namespace: string,
    fields: Omit<TokenFields, 'kind'> & { expiresAt: Date },
  ): Promise<void> {
    const actorId = fields.userId ?? fields.parentId ?? '';
    await this.audit.record(reply.request, {
      namespace,
      actor: fields.name,
      actorId,
      action,
      status: 200,
    });
    const { secret } = await inNamespace(namespace, () =>
      this.tokens.issue({ ...fields, kind: 'cookie' }),
    );
    this.address.writeCookie(reply, secret, fields.expiresAt);
  }
}
