import {
  behindGateway,
  connectedBus,
  DurableEvents,
  GridClient,
  RecordingsClient,
  RunsClient,
  Sealer,
  type Service,
} from '@matinee/service-kit';
import { AdviceModule } from './advice/advice.module.ts';
import { ChatModule } from './chat/chat.module.ts';
import { ConversationsModule } from './conversations/conversations.module.ts';
import { Database } from './database.ts';
import { JobsModule } from './jobs/jobs.module.ts';
import { AgentSessions } from './loop/agent-sessions.ts';
import { MarkdownModule } from './markdown/markdown.module.ts';
import { ModelsModule } from './models/models.module.ts';
import { PlatformApi } from './platform-api.ts';

export { ModelTransport } from './models/transport.ts';

export const agentService: Service = {
  name: 'agent',
  module: import.meta.url,
  migrations: new URL('../migrations', import.meta.url),
  features: [
    ModelsModule,
    AdviceModule,
    ConversationsModule,
    ChatModule,
    MarkdownModule,
    JobsModule,
  ],
  providers: [
    behindGateway,
    connectedBus,
    Database,
    Sealer,
    DurableEvents,
    GridClient,
    RecordingsClient,
    RunsClient,
    PlatformApi,
    AgentSessions,
  ],
};
