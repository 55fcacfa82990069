import {
  Authenticator,
  connectedBus,
  MetricsController,
  migratedPostgres,
  type Service,
  Signer,
} from '@matinee/service-kit';
import { Cookies } from './access/cookies.ts';
import { FirstAdmin } from './access/first-admin.ts';
import { NamespacesController } from './access/namespaces.controller.ts';
import { OpenStreams } from './access/open-streams.ts';
import { SignInController } from './access/sign-in.controller.ts';
import { TokenAuthenticator } from './access/token-authenticator.ts';
import { TokensController } from './access/tokens.controller.ts';
import { Tokens } from './access/tokens.ts';
import { AuditLog } from './audit/audit-log.ts';
import { AuditController } from './audit/audit.controller.ts';
import { Database } from './database.ts';
import { DemoController } from './demo/demo.controller.ts';
import { Loopback } from './mcp/loopback.ts';
import { McpController } from './mcp/mcp.controller.ts';
import { AccountController } from './people/account.controller.ts';
import { InvitationsController } from './people/invitations.controller.ts';
import { Invitations } from './people/invitations.ts';
import { MembersController } from './people/members.controller.ts';
import { OidcProvider } from './people/oidc-provider.ts';
import { Passwords } from './people/passwords.ts';
import { SsoAccounts } from './people/sso-accounts.ts';
import { SsoController } from './people/sso.controller.ts';
import { UsersController } from './people/users.controller.ts';
import { PublicAddress } from './public-address.ts';
import { ApiDescription } from './routing/api-description.ts';
import { OpenApiController } from './routing/openapi.controller.ts';
import { Router } from './routing/router.ts';
import { JoinController } from './runners/join.controller.ts';
import { StudioController } from './studio/studio.controller.ts';
import { TraceOrigin } from './traces/trace-origin.ts';
import { TracesController } from './traces/traces.controller.ts';

export { FirstAdmin };

export const gatewayService: Service = {
  name: 'gateway',
  module: import.meta.url,
  controllers: [
    MetricsController,
    SignInController,
    SsoController,
    AccountController,
    InvitationsController,
    MembersController,
    UsersController,
    AuditController,
    TokensController,
    NamespacesController,
    JoinController,
    OpenApiController,
    McpController,
    StudioController,
    TracesController,
    DemoController,
  ],
  providers: [
    migratedPostgres(new URL('../migrations', import.meta.url)),
    connectedBus,
    { provide: Authenticator, useClass: TokenAuthenticator },
    Database,
    Signer,
    Tokens,
    Cookies,
    OpenStreams,
    Passwords,
    Invitations,
    OidcProvider,
    SsoAccounts,
    AuditLog,
    FirstAdmin,
    PublicAddress,
    ApiDescription,
    Router,
    Loopback,
    TraceOrigin,
  ],
};
