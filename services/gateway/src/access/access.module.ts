import { Authenticator } from '@matinee/service-kit';
import { Module } from '@nestjs/common';
import { AuditModule } from '../audit/audit.module.ts';
import { Cookies } from './cookies.ts';
import { FirstAdmin } from './first-admin.ts';
import { NamespacesController } from './namespaces.controller.ts';
import { OpenStreams } from './open-streams.ts';
import { TokenAuthenticator } from './token-authenticator.ts';
import { TokensController } from './tokens.controller.ts';
import { Tokens } from './tokens.ts';

@Module({
  imports: [AuditModule],
  controllers: [TokensController, NamespacesController],
  providers: [
    { provide: Authenticator, useClass: TokenAuthenticator },
    Tokens,
    Cookies,
    OpenStreams,
    FirstAdmin,
  ],
  exports: [Authenticator, Tokens, Cookies, OpenStreams],
})
export class AccessModule {}
