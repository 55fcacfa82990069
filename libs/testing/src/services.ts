import {
  type Environment,
  type Identity,
  identityHeader,
  type RunningService,
  type Service,
  Settings,
  Signer,
  startService,
} from '@matinee/service-kit';
import type { Type } from '@nestjs/common';
import { type Api, apiThrough } from './api.ts';
import { startStores } from './stores.ts';

const admin: Identity = { name: 'Admin', namespace: 'default', role: 'admin', global: true };

/** Starts services from source in this process, in the order given: each after those that it calls. */
export async function startServices(services: Service[], settings: Environment = {}) {
  const stores = await startStores();
  const env: Environment = {
    ...stores.env,
    MATINEE_HOST: '127.0.0.1',
    MATINEE_LOG_FILE: stores.folder.log('services'),
    ...settings,
  };
  const signer = new Signer(new Settings('test', env));
  const running: Record<string, RunningService> = {};
  const replicas: RunningService[] = [];

  /** Starts one more replica. Other services and `api` go on calling the first. */
  async function replicate(service: Service, own: Environment = {}) {
    const ports = { MATINEE_PORT: '0', MATINEE_GRPC_PORT: '0' };
    const replica = await startService(service, { ...env, ...ports, ...own });
    replicas.push(replica);
    return replica;
  }

  /** A service that is started again gets the ports that it had. */
  async function start(service: Service, own: Environment = {}) {
    const before = running[service.name];
    const { httpPort, grpcPort } = (running[service.name] = await replicate(service, {
      MATINEE_PORT: String(before?.httpPort ?? 0),
      MATINEE_GRPC_PORT: String(before?.grpcPort ?? 0),
      ...own,
    }));
    env[`MATINEE_${service.name.toUpperCase()}_URL`] = `http://127.0.0.1:${httpPort}`;
    if (grpcPort) env[`MATINEE_${service.name.toUpperCase()}_GRPC`] = `127.0.0.1:${grpcPort}`;
  }

  async function stop(replica: RunningService) {
    replicas.splice(replicas.indexOf(replica), 1);
    await replica.app.close();
  }

  /** The address of the service that has a route. As at the gateway, a fixed segment wins over a parameter. */
  function urlOf(method: string, path: string) {
    const route = { method, url: path.replace(/\?.*/, '') };
    const parametersAt = ({ app }: RunningService) => {
      const found = app.getHttpAdapter().getInstance().findRoute(route);
      return found ? Object.keys(found.params).length : Number.MAX_SAFE_INTEGER;
    };
    const [owner] = Object.values(running).toSorted((a, b) => parametersAt(a) - parametersAt(b));
    return `http://127.0.0.1:${owner.httpPort}`;
  }

  /** What the gateway adds to a request. */
  const headersFor = async (identity: Partial<Identity> = {}) => ({
    [identityHeader]: await signer.sign({ ...admin, ...identity }, 'http'),
  });

  const apiFor = (identity: Partial<Identity>): Api =>
    apiThrough({
      url: '',
      token: '',
      urlOf,
      headers: () => headersFor(identity),
      as: (role, fields) =>
        Promise.resolve(apiFor({ ...identity, name: `A ${role}`, role, global: false, ...fields })),
    });

  async function dispose() {
    for (const replica of replicas.toReversed()) await stop(replica);
    await stores.dispose();
  }

  try {
    for (const service of services) await start(service);
  } catch (error) {
    await dispose();
    throw error;
  }
  return {
    /** Calls the services' routes as an admin, with no gateway. */
    api: apiFor({}),
    apiFor,
    urlOf,
    headersFor,
    signer,
    env,
    stores,
    sql: stores.sql,
    running,
    /** A provider of a service, such as its database or a gRPC client. */
    get: <Provider>(service: Service, type: Type<Provider>) => running[service.name]!.app.get(type),
    start,
    replicate,
    stop,
    dispose,
  };
}
export type Services = Awaited<ReturnType<typeof startServices>>;
