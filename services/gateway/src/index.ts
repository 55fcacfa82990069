import {
  Authenticator,
  connectedBus,
  MetricsController,
  migratedPostgres,
  type Service,
  Signer,
} from '@matinee/service-kit';
import { FirstAdmin } from './access/first-admin.ts';
import { NamespacesController } from './access/namespaces.controller.ts';
import { SignInController } from './access/sign-in.controller.ts';
import { TokenAuthenticator } from './access/token-authenticator.ts';
import { TokensController } from './access/tokens.controller.ts';
import { Tokens } from './access/tokens.ts';
import { Database } from './database.ts';
import { DemoController } from './demo/demo.controller.ts';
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
  controllers: [
    MetricsController,
    SignInController,
    TokensController,
    NamespacesController,
    JoinController,
    OpenApiController,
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
    FirstAdmin,
    PublicAddress,
    ApiDescription,
    Router,
    TraceOrigin,
  ],
};
