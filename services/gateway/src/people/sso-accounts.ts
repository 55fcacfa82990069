import { forbidden, inNamespace } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { firstNamespace } from '../access/first-admin.ts';
import { Tokens } from '../access/tokens.ts';
import { Database } from '../database.ts';
import type { Invitation, User } from '../generated/client.ts';
import { Invitations } from './invitations.ts';
import { OidcProvider, type Person } from './oidc-provider.ts';

/** Finds or makes the account of someone whom the provider vouches for. */
@Injectable()
export class SsoAccounts {
  constructor(
    private readonly database: Database,
    private readonly invitations: Invitations,
    private readonly provider: OidcProvider,
    private readonly tokens: Tokens,
  ) {}

  /** They accept the invitation whose link they followed, and any to their verified address. */
  async admit(person: Person, followed?: Invitation): Promise<User> {
    const { subject, email, name } = person;
    const addressed =
      email === undefined ? [] : await this.invitations.open({ email, id: { not: followed?.id } });
    let user =
      (await this.database.user.findUnique({ where: { subject } })) ?? (await this.link(person));
    for (const invitation of [...addressed, ...(followed ? [followed] : [])])
      user = await this.invitations.accept(
        invitation,
        user ?? { subject, name: name ?? invitation.email },
      );
    return user ?? this.enrol(person);
  }

  /** Whoever chose the account's password never proved that the address is theirs, so it goes. */
  private async link({ subject, email }: Person): Promise<User | undefined> {
    const user =
      email === undefined ? null : await this.database.user.findUnique({ where: { email } });
    if (!user) return undefined;
    if (user.subject?.split(' ')[0] === subject.split(' ')[0])
      throw forbidden("Your e-mail address belongs to another of the provider's accounts here");
    await this.tokens.signOutEverywhere(user.id);
    const passwordHash = user.global ? undefined : null;
    return this.database.user.update({ where: { id: user.id }, data: { subject, passwordHash } });
  }

  private async enrol({ subject, email, name }: Person): Promise<User> {
    const role = this.provider.defaultRole;
    if (!role) throw forbidden('You have no account here yet. Ask an admin for an invitation.');
    const memberships = { create: { namespace: firstNamespace, role } };
    return inNamespace(firstNamespace, () =>
      this.database.user.create({
        data: { subject, email, name: name ?? email ?? 'Unnamed', memberships },
      }),
    );
  }
}
