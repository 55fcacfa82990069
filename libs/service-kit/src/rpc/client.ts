import {
  Client,
  credentials,
  Metadata,
  type MethodDefinition,
  type ServiceDefinition,
} from '@grpc/grpc-js';
import {
  BaselinesService,
  CompanionService,
  GridService,
  RecordingsService,
  RunsService,
  SessionsService,
  StorageService,
} from '@matinee/contracts';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { identityHeader } from '../http/server.ts';
import { currentIdentity } from '../identity.ts';
import { Settings } from '../settings.ts';
import { Signer } from '../signer.ts';
import { traceParentOf } from '../telemetry/tracing.ts';
import { fromRpcError } from './errors.ts';

export type RpcMethods<Definition> = {
  [Name in keyof Definition]: Definition[Name] extends MethodDefinition<
    infer Request,
    infer Response
  >
    ? (request: Request) => Promise<Response>
    : never;
};

export const channelOptions = {
  'grpc.max_receive_message_length': 64 * 2 ** 20,
  'grpc.max_send_message_length': 64 * 2 ** 20,
  'grpc.initial_reconnect_backoff_ms': 100,
  'grpc.max_reconnect_backoff_ms': 1000,
  // Calls between services never belong on an outbound proxy.
  'grpc.enable_http_proxy': 0,
};

const deadlineMs = 15_000;

type ClientClass<Definition> = new (settings: Settings, signer: Signer) => RpcMethods<Definition>;

/** A provider that calls another service as whoever the current work is for. */
function rpcClient<Definition extends ServiceDefinition>(
  service: string,
  definition: Definition,
): ClientClass<Definition> {
  @Injectable()
  class RpcClient implements OnApplicationShutdown {
    private readonly client: Client;

    constructor(
      settings: Settings,
      private readonly signer: Signer,
    ) {
      const address = settings.addressOf(service, 'GRPC');
      this.client = new Client(address, credentials.createInsecure(), channelOptions);
      for (const [name, method] of Object.entries(definition))
        Reflect.set(this, name, (request: unknown) => this.call(method, request));
    }

    onApplicationShutdown(): void {
      this.client.close();
    }

    private async call(
      method: MethodDefinition<unknown, unknown>,
      request: unknown,
    ): Promise<unknown> {
      const metadata = new Metadata();
      metadata.set(identityHeader, await this.signer.sign(currentIdentity(), 'rpc'));
      metadata.set('traceparent', traceParentOf() ?? '');
      return new Promise((resolve, reject) => {
        const options = { deadline: Date.now() + deadlineMs };
        this.client.makeUnaryRequest(
          method.path,
          method.requestSerialize,
          method.responseDeserialize,
          request,
          metadata,
          options,
          (error, response) => (error ? reject(fromRpcError(error, service)) : resolve(response)),
        );
      });
    }
  }
  return RpcClient as unknown as ClientClass<Definition>;
}

export class BaselinesClient extends rpcClient('baselines', BaselinesService) {}
export class CompanionClient extends rpcClient('companion', CompanionService) {}
export class GridClient extends rpcClient('grid', GridService) {}
export class RecordingsClient extends rpcClient('recordings', RecordingsService) {}
export class RunsClient extends rpcClient('runs', RunsService) {}
export class SessionsClient extends rpcClient('sessions', SessionsService) {}
export class BaselinesStorageClient extends rpcClient('baselines', StorageService) {}
export class CompanionStorageClient extends rpcClient('companion', StorageService) {}
export class RecordingsStorageClient extends rpcClient('recordings', StorageService) {}
