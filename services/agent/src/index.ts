import {
  behindGateway,
  connectedBus,
  DurableEvents,
  MetricsController,
  migratedPostgres,
  RecordingsClient,
  RunsClient,
  Sealer,
  type Service,
} from '@matinee/service-kit';
import { AdviceController } from './advice/advice.controller.ts';
import { Advice } from './advice/advice.ts';
import { ChatsController } from './chat/chats.controller.ts';
import { Chats } from './chat/chats.ts';
import { ConversationsController } from './conversations/conversations.controller.ts';
import { Conversations } from './conversations/conversations.ts';
import { Expiry } from './conversations/expiry.ts';
import { Workers } from './conversations/workers.ts';
import { Database } from './database.ts';
import { AgentSessions } from './loop/agent-sessions.ts';
import { Documents } from './markdown/documents.ts';
import { MarkdownRuns } from './markdown/markdown-runs.ts';
import { MarkdownController } from './markdown/markdown.controller.ts';
import { PhaseRunner } from './markdown/phase-runner.ts';
import { PlanOrders } from './markdown/plan-orders.ts';
import { KeptStepsStore } from './markdown/kept-steps.ts';
import { Models } from './models/models.ts';
import { ProfilesController } from './models/profiles.controller.ts';
import { Profiles } from './models/profiles.ts';
import { ModelTransport } from './models/transport.ts';
import { Vision } from './models/vision.ts';
import { PlatformApi } from './platform-api.ts';

export { ModelTransport };

export const agentService: Service = {
  name: 'agent',
  module: import.meta.url,
  controllers: [
    MetricsController,
    ProfilesController,
    AdviceController,
    ConversationsController,
    ChatsController,
    MarkdownController,
  ],
  providers: [
    ...behindGateway,
    migratedPostgres(new URL('../migrations', import.meta.url)),
    connectedBus,
    Database,
    Sealer,
    RunsClient,
    PlatformApi,
    Profiles,
    ModelTransport,
    Models,
    Vision,
    Advice,
    DurableEvents,
    RecordingsClient,
    Conversations,
    Workers,
    Expiry,
    AgentSessions,
    Chats,
    KeptStepsStore,
    Documents,
    PhaseRunner,
    MarkdownRuns,
    PlanOrders,
  ],
};
