import { connectedBus, type Service } from '@matinee/service-kit';
import { AccessModule } from './access/access.module.ts';
import { ApiDescription } from './api-description.ts';
import { AuditModule } from './audit/audit.module.ts';
import { Database } from './database.ts';
import { DemoController } from './demo/demo.controller.ts';
import { Loopback } from './loopback.ts';
import { McpModule } from './mcp/mcp.module.ts';
import { PeopleModule } from './people/people.module.ts';
import { PublicAddress } from './public-address.ts';
import { RoutingModule } from './routing/routing.module.ts';
import { RunnersModule } from './runners/runners.module.ts';
import { StudioController } from './studio/studio.controller.ts';
import { TracesModule } from './traces/traces.module.ts';

export { FirstAdmin } from './access/first-admin.ts';

export const gatewayService: Service = {
  name: 'gateway',
  module: import.meta.url,
  migrations: new URL('../migrations', import.meta.url),
  features: [
    PeopleModule,
    AuditModule,
    AccessModule,
    RunnersModule,
    RoutingModule,
    McpModule,

    TracesModule,
  ],
  controllers: [StudioController, DemoController],
  providers: [connectedBus, Database, PublicAddress, ApiDescription, Loopback],
};
