import { RunsService } from '@matinee/contracts';
import {
  BaselinesClient,
  BaselinesStorageClient,
  CompanionStorageClient,
  behindGateway,
  Blobs,
  connectedBus,
  DurableEvents,
  GridClient,
  JobChannel,
  MetricsController,
  migratedPostgres,
  Outbox,
  Reclaimer,
  RecordingsClient,
  RecordingsStorageClient,
  Sealer,
  type Service,
  SessionsClient,
} from '@matinee/service-kit';
import { Database } from './database.ts';
import { DevicesController } from './devices/devices.controller.ts';
import { TrafficExpiry } from './devices/traffic-expiry.ts';
import { HealsController } from './healing/heals.controller.ts';
import { Heals } from './healing/heals.ts';
import { TakenFingerprints } from './healing/taken-fingerprints.ts';
import { Failures } from './history/failures.ts';
import { RunsRpc } from './history/runs.rpc.ts';
import { ChannelsController } from './notifications/channels.controller.ts';
import { Channels } from './notifications/channels.ts';
import { Deliveries } from './notifications/deliveries.ts';
import { Dialer } from './notifications/dialer.ts';
import { Mailer } from './notifications/mailer.ts';
import { Notifier } from './notifications/notifier.ts';
import { Poster } from './notifications/poster.ts';
import { PerformanceController } from './performance/performance.controller.ts';
import { Trend } from './performance/trend.ts';
import { Conductor } from './plans/conductor.ts';
import { Launcher } from './plans/launcher.ts';
import { Lineups } from './plans/lineups.ts';
import { Outcomes } from './plans/outcomes.ts';
import { PlanHistory } from './plans/plan-history.ts';
import { PlanRunsController } from './plans/plan-runs.controller.ts';
import { PlansController } from './plans/plans.controller.ts';
import { Plans } from './plans/plans.ts';
import { Reruns } from './plans/reruns.ts';
import { PlanSignIns } from './plans/sign-ins.ts';
import { QuarantinesController } from './quarantine/quarantines.controller.ts';
import { Quarantines } from './quarantine/quarantines.ts';
import { History } from './reading/history.ts';
import { TasksController } from './reading/tasks.controller.ts';
import { Tasks } from './reading/tasks.ts';
import { ReportsController } from './reports/reports.controller.ts';
import { Scheduler } from './schedules/scheduler.ts';
import { SchedulesController } from './schedules/schedules.controller.ts';
import { Expiry } from './storage/expiry.ts';
import { Meter } from './storage/meter.ts';
import { Policies } from './storage/policies.ts';
import { StorageController } from './storage/storage.controller.ts';
import { SubmitController } from './submitting/submit.controller.ts';
import { Submitter } from './submitting/submitter.ts';
import { AttemptsController } from './tries/attempts.controller.ts';
import { Attempts } from './tries/attempts.ts';
import { AttemptBaselinesController } from './tries/baselines.controller.ts';
import { GridOrders } from './tries/grid-orders.ts';
import { Transitions } from './tries/transitions.ts';
import { Verdicts } from './tries/verdicts.ts';

export { Dialer };

export const runsService: Service = {
  name: 'runs',
  module: import.meta.url,
  controllers: [
    AttemptBaselinesController,
    MetricsController,
    SubmitController,
    ReportsController,
    PerformanceController,
    QuarantinesController,
    RunsRpc,
    TasksController,
    HealsController,
    AttemptsController,
    DevicesController,
    PlansController,
    PlanRunsController,
    SchedulesController,
    ChannelsController,
    StorageController,
  ],
  rpc: [RunsService],
  providers: [
    ...behindGateway,
    migratedPostgres(new URL('../migrations', import.meta.url)),
    connectedBus,
    Database,
    Blobs,
    Reclaimer,
    BaselinesStorageClient,
    CompanionStorageClient,
    RecordingsStorageClient,
    Policies,
    Expiry,
    Meter,
    DurableEvents,
    Outbox,
    JobChannel,
    BaselinesClient,
    GridClient,
    TrafficExpiry,
    RecordingsClient,
    SessionsClient,
    Submitter,
    GridOrders,
    Transitions,
    Verdicts,
    Attempts,
    Tasks,
    Heals,
    TakenFingerprints,
    History,
    Trend,
    Failures,
    Quarantines,
    Sealer,
    Plans,
    Lineups,
    Launcher,
    Reruns,
    Conductor,
    Outcomes,
    PlanHistory,
    PlanSignIns,
    Scheduler,
    Channels,
    Notifier,
    Deliveries,
    Dialer,
    Poster,
    Mailer,
  ],
};
