import { randomBytes, timingSafeEqual } from 'node:crypto';
import {
  Authenticator,
  type Environment,
  type Identity,
  Lifecycle,
  Refusal,
  Route,
  sendStudioAsset,
  sendStudioPage,
  startService,
  startTracing,
} from '@matinee/service-kit';
import { Body, Controller, Get, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { installableEngines } from '../../doctor/install-commands.ts';
import { GridNode, type NodeSettings, nodeSettingsSchema, type NodeState } from './node.ts';

const owned = { permission: 'admin', reply: z.custom<NodeState>() } as const;
const installSchema = z.strictObject({ engine: z.enum(installableEngines) });

@Controller()
class ConsoleController {
  constructor(
    private readonly node: GridNode,
    private readonly lifecycle: Lifecycle,
  ) {}

  @Get('/')
  page(@Res() reply: FastifyReply): Promise<void> {
    return sendStudioPage(reply, 'console');
  }

  @Get('/assets/*')
  asset(@Res() reply: FastifyReply): Promise<void> {
    return sendStudioAsset(reply);
  }

  @Route('GET', '/node', {
    ...owned,
    name: 'getNode',
    summary: "Gives the runner's settings and state",
  })
  state(): NodeState {
    return this.node.state;
  }

  @Route('PUT', '/node', { ...owned, name: 'connect', summary: 'Joins a grid' })
  async connect(@Body({ schema: nodeSettingsSchema }) settings: NodeSettings): Promise<NodeState> {
    await this.node.connect(settings);
    return this.node.state;
  }

  @Route('POST', '/node/engines', {
    ...owned,
    name: 'installEngine',
    summary: 'Starts to fetch an engine',
  })
  install(@Body({ schema: installSchema }) { engine }: z.infer<typeof installSchema>): NodeState {
    this.lifecycle.background('install an engine', this.node.install(engine));
    return this.node.state;
  }

  @Route('DELETE', '/node', {
    ...owned,
    name: 'disconnect',
    summary: 'Leaves the grid once its runs have finished',
  })
  disconnect(): NodeState {
    this.lifecycle.background('leave the grid', this.node.disconnect({ forGood: true }));
    return this.node.state;
  }
}

/** Other users of the machine, and the pages that the runner opens, can reach the port but lack the key. */
function holderOf(key: string): Authenticator {
  const expected = Buffer.from(`Bearer ${key}`);
  return {
    identify({ headers }): Promise<Identity> {
      const given = Buffer.from(headers.authorization ?? '');
      if (given.length === expected.length && timingSafeEqual(given, expected))
        return Promise.resolve({ name: 'Owner', namespace: '', role: 'admin' });
      return Promise.reject(
        new Refusal(
          401,
          'unauthenticated',
          'Open the address that `matinee runner --console` printed',
        ),
      );
    },
  };
}

/** Serves the Runner Console on loopback until a signal. */
export async function serveConsole(port: number, environment: Environment): Promise<void> {
  const signalled = new Promise((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, resolve);
  });
  const stopTracing = await startTracing('matinee-runner');
  const key = randomBytes(24).toString('base64url');
  const node = new GridNode(environment);
  const providers = [
    { provide: GridNode, useValue: node },
    { provide: Authenticator, useValue: holderOf(key) },
  ];
  const { httpPort } = await startService(
    { name: 'console', controllers: [ConsoleController], providers },
    { MATINEE_PORT: String(port), MATINEE_LOG_LEVEL: 'warn' },
  );
  console.log(`The Runner Console is at http://127.0.0.1:${httpPort}/#${key}`);
  await node.resume();
  await signalled;
  await node.disconnect({ forGood: false });
  await stopTracing();
  process.exit(0);
}
