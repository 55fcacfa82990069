import { fileURLToPath } from 'node:url';
import { Injectable, type OnApplicationShutdown, type Provider } from '@nestjs/common';
import { PrismaPg } from '@prisma/adapter-pg';
import { runner as migrate } from 'node-pg-migrate';
import { Pool } from 'pg';
import { Lifecycle } from '../lifecycle.ts';
import { Log } from '../log.ts';
import { Settings } from '../settings.ts';
import { whenReachable } from '../when-reachable.ts';

/** The connections to a service's own schema, which has the service's name. */
@Injectable()
export class Postgres implements OnApplicationShutdown {
  readonly pool: Pool;
  readonly forPrisma: {
    adapter: PrismaPg;
    transactionOptions: { maxWait: number; timeout: number };
  };
  private readonly schema: string;

  constructor(
    settings: Settings,
    lifecycle: Lifecycle,
    private readonly log: Log,
  ) {
    const { MATINEE_DATABASE_URL: url, MATINEE_DATABASE_POOL: max } = settings.pick(
      'MATINEE_DATABASE_URL',
      'MATINEE_DATABASE_POOL',
    );
    this.schema = settings.service;
    // Prisma sends times without a zone, so the session's must be UTC.
    const options = `-c search_path=${this.schema} -c timezone=UTC`;
    this.pool = new Pool({
      connectionString: url,
      // A restore refuses a database that a service is connected to.
      application_name: `matinee-${this.schema}`,
      max,
      options,
      connectionTimeoutMillis: 10_000,
      keepAlive: true,
    });
    this.pool.on('connect', (client) =>
      client.on('error', (error) => log.warn({ err: error }, 'Lost a database connection')),
    );
    // The same errors again, which would end the process if nothing listened.
    this.pool.on('error', () => undefined);
    this.forPrisma = {
      adapter: new PrismaPg(this.pool, { schema: this.schema }),
      // Prisma's own 2 and 5 seconds would fail a save on a machine that is only busy.
      transactionOptions: { maxWait: 15_000, timeout: 60_000 },
    };
    lifecycle.needs('the database', () => this.pool.query('SELECT 1'));
  }

  /** Applies the migrations that are missing. Replicas that start together take turns. */
  async migrate(folder: URL): Promise<void> {
    const client = await whenReachable('the database', this.log, () => this.pool.connect());
    const applied = await migrate({
      dbClient: client,
      dir: fileURLToPath(folder),
      schema: this.schema,
      createSchema: true,
      migrationsTable: 'migrations',
      direction: 'up',
      singleTransaction: true,
      advisoryLockMode: 'wait',
      log: () => undefined,
    }).finally(() => client.release(true));
    for (const { name } of applied) this.log.info({ migration: name }, 'Applied a migration');
  }

  async onApplicationShutdown(): Promise<void> {
    await this.pool.end();
  }
}

/** Provides Postgres once its schema is up to date. */
export function migratedPostgres(migrations: URL): Provider {
  return {
    provide: Postgres,
    inject: [Settings, Lifecycle, Log],
    useFactory: async (settings: Settings, lifecycle: Lifecycle, log: Log) => {
      const postgres = new Postgres(settings, lifecycle, log);
      await postgres.migrate(migrations);
      return postgres;
    },
  };
}
