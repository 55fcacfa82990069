import { acrossNamespaces, conflict, inNamespace, Refusal, sha256 } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import type { Invitation, Prisma, User } from '../generated/client.ts';

const gone = new Refusal(
  404,
  'not_found',
  'This invitation has been used or withdrawn, or has expired. Ask for a new one.',
);

@Injectable()
export class Invitations {
  constructor(private readonly database: Database) {}

  async find(code: string): Promise<Invitation> {
    const [invitation] = await this.open({ hash: sha256(code) });
    if (!invitation) throw gone;
    return invitation;
  }

  open(where: Prisma.InvitationWhereInput): Promise<Invitation[]> {
    return acrossNamespaces(() =>
      this.database.invitation.findMany({ where: { ...where, expiresAt: { gt: new Date() } } }),
    );
  }

  /** Spends the invitation and gives its role to a user, who is made in the same commit if need be. */
  accept(
    { id, namespace, role, email }: Invitation,
    joiner: User | Omit<Prisma.UserCreateManyInput, 'id'>,
  ): Promise<User> {
    return inNamespace(namespace, () =>
      this.database.$transaction(async (transaction) => {
        const { count } = await transaction.invitation.deleteMany({ where: { id } });
        if (count === 0) throw gone;
        const [user] =
          'id' in joiner
            ? [joiner]
            : await transaction.user.createManyAndReturn({
                data: { ...joiner, email },
                skipDuplicates: true,
              });
        if (!user)
          throw conflict('exists', `${email} already has an account. Sign in with it to accept.`);
        await transaction.membership.upsert({
          where: { userId_namespace: { userId: user.id, namespace } },
          create: { userId: user.id, role },
          update: { role },
        });
        return user;
      }),
    );
  }
}
