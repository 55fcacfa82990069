import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.ts';
import { AuditModule } from '../audit/audit.module.ts';
import { AccountController } from './account.controller.ts';
import { InvitationsController } from './invitations.controller.ts';
import { Invitations } from './invitations.ts';
import { MembersController } from './members.controller.ts';
import { OidcProvider } from './oidc-provider.ts';
import { Passwords } from './passwords.ts';
import { SignInController } from './sign-in.controller.ts';
import { SsoAccounts } from './sso-accounts.ts';
import { SsoController } from './sso.controller.ts';
import { UsersController } from './users.controller.ts';

@Module({
  imports: [AccessModule, AuditModule],
  controllers: [
    SignInController,
    SsoController,
    AccountController,
    InvitationsController,
    MembersController,
    UsersController,
  ],
  providers: [Passwords, Invitations, OidcProvider, SsoAccounts],
})
export class PeopleModule {}
