import 'reflect-metadata';
import type { AddressInfo } from 'node:net';
import type { ServiceDefinition as RpcDefinition } from '@grpc/grpc-js';
import { messageOf } from '@matinee/basics';
import { validateJson } from '@matinee/steps';
import {
  type ArgumentMetadata,
  type DynamicModule,
  Module,
  type Provider,
  type Type,
} from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { type GrpcOptions, Transport } from '@nestjs/microservices';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import getPort from 'get-port';
import { z } from 'zod';
import { migratedPostgres } from './data/postgres.ts';
import { ErrorFilter } from './error.filter.ts';
import { validBodies } from './http/body.ts';
import { HealthController } from './http/health.controller.ts';
import { Authenticator, prepareServer } from './http/server.ts';
import { refuseUnreadable } from './http/unreadable.ts';
import { Lifecycle } from './lifecycle.ts';
import { Log } from './log.ts';
import { channelOptions } from './rpc/client.ts';
import { serviceName } from './rpc/server.ts';
import { type Environment, Settings } from './settings.ts';
import { Signer } from './signer.ts';
import { MetricsController } from './telemetry/metrics.controller.ts';
import { Metrics } from './telemetry/metrics.ts';
import { observeRequests } from './telemetry/requests.ts';
import { startTracing } from './telemetry/tracing.ts';

export interface Service {
  name: string;
  /** The URL of the module that defines it. With it, workers can validate its large bodies. */
  module?: string;
  /** Its SQL files. With them it is one of the platform's services, and gets `Postgres`, `Signer` and `/metrics`. */
  migrations?: URL;
  /** A module for each folder of its source. */
  features?: Type[];
  controllers?: Type[];
  /** What every feature may inject, such as the database and the clients of other services. */
  providers: Provider[];
  rpc?: RpcDefinition[];
}

export interface RunningService {
  app: NestFastifyApplication;
  httpPort: number;
  grpcPort?: number;
}

@Module({})
class ServiceModule {}

@Module({})
class SharedModule {}

export function moduleOf(service: Service, settings: Settings): DynamicModule {
  const { migrations, features = [], controllers = [] } = service;
  const providers = [
    { provide: Settings, useValue: settings },
    Log,
    Lifecycle,
    Metrics,
    ...(migrations ? [migratedPostgres(migrations), Signer] : []),
    ...service.providers,
  ];
  return {
    module: ServiceModule,
    imports: [{ module: SharedModule, global: true, providers, exports: providers }, ...features],
    controllers: [HealthController, ...(migrations ? [MetricsController] : []), ...controllers],
  };
}

// Validates as the test format does, so that every error has a path and the nearest valid name.
const validation = {
  transform: (value: unknown, { schema }: ArgumentMetadata) =>
    schema instanceof z.ZodType && !validBodies.has(Object(value) as object)
      ? validateJson<unknown>(schema, value)
      : value,
};

function grpcOptions(definitions: RpcDefinition[], url: string): GrpcOptions {
  const packageDefinition = Object.fromEntries(
    definitions.map((definition) => [serviceName(definition), definition]),
  );
  return {
    transport: Transport.GRPC,
    options: {
      url,
      package: 'matinee.v1',
      packageDefinition,
      channelOptions,
      gracefulShutdown: true,
    },
  };
}

/** Builds a service and has it listen. `prepare` runs before it takes requests. */
export async function startService(
  service: Service,
  environment: Environment,
  prepare?: (app: NestFastifyApplication) => void,
): Promise<RunningService> {
  const settings = new Settings(service.name, environment);
  const listen = settings.pick(
    'MATINEE_HOST',
    'MATINEE_GRPC_HOST',
    'MATINEE_PORT',
    'MATINEE_GRPC_PORT',
    'MATINEE_TRUSTED_PROXIES',
  );
  const adapter = new FastifyAdapter({
    forceCloseConnections: 'idle',
    clientErrorHandler: refuseUnreadable,
    trustProxy: listen.MATINEE_TRUSTED_PROXIES,
    routerOptions: { maxParamLength: 2000 },
  });
  const app: NestFastifyApplication = await NestFactory.create(
    moduleOf(service, settings),
    adapter,
    { logger: false, abortOnError: false, bodyParser: false },
  );
  const log = app.get(Log);
  observeRequests(adapter.getInstance(), service.name, app.get(Metrics));
  prepareServer(adapter.getInstance(), () => app.get(Authenticator), service.module);
  app.useGlobalPipes(validation).useGlobalFilters(new ErrorFilter(log));
  prepare?.(app);

  try {
    await app.init();
    let grpcPort: number | undefined;
    if (service.rpc) {
      const host = listen.MATINEE_GRPC_HOST ?? listen.MATINEE_HOST;
      grpcPort = listen.MATINEE_GRPC_PORT || (await getPort({ host }));
      app.connectMicroservice(
        grpcOptions(service.rpc, `${host.includes(':') ? `[${host}]` : host}:${grpcPort}`),
        { inheritAppConfig: true },
      );
      await app.startAllMicroservices();
    }
    await app.listen(listen.MATINEE_PORT, listen.MATINEE_HOST);
    const { port: httpPort } = app.getHttpServer().address() as AddressInfo;
    log.info({ httpPort, grpcPort }, 'Listening');
    return { app, httpPort, grpcPort };
  } catch (error) {
    await app.close();
    throw error;
  }
}

/** The whole life of a service that has a process to itself. A second signal stops it at once. */
export async function runService(
  service: Service,
  environment: Environment = process.env,
): Promise<void> {
  const signalled = new Promise((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, resolve);
  });
  try {
    const stopTracing = await startTracing(`matinee-${service.name}`);
    const { app } = await startService(service, environment);
    await signalled;
    app.get(Log).info('Stopping');
    await app.close();
    await stopTracing();
    process.exit(0);
  } catch (error) {
    console.error(messageOf(error));
    process.exit(1);
  }
}
