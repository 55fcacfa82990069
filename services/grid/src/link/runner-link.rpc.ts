import type { ServerDuplexStream } from '@grpc/grpc-js';
import {
  type GridMessage,
  RunnerLinkService,
  type RunnerMessage,
  subjects,
} from '@matinee/contracts';
import {
  asRefusal,
  Bus,
  identityHeader,
  internalError,
  Lifecycle,
  Log,
  serviceName,
  Signer,
  toRpcError,
} from '@matinee/service-kit';
import { Controller } from '@nestjs/common';
import { GrpcStreamCall } from '@nestjs/microservices';
import { GridSettings } from '../grid-settings.ts';
import { Leases } from '../queue/leases.ts';
import { RunnerRegistry } from '../runners/runner-registry.ts';
import { Dispatcher } from './dispatcher.ts';
import { RunnerStream } from './runner-stream.ts';

type Call = ServerDuplexStream<RunnerMessage, GridMessage>;

@Controller()
export class RunnerLinkRpc {
  constructor(
    private readonly leases: Leases,
    private readonly registry: RunnerRegistry,
    private readonly dispatcher: Dispatcher,
    private readonly signer: Signer,
    private readonly bus: Bus,
    private readonly settings: GridSettings,
    private readonly lifecycle: Lifecycle,
    private readonly log: Log,
  ) {}

  @GrpcStreamCall(serviceName(RunnerLinkService), 'attach')
  attach(call: Call): void {
    this.serve(call).catch((error: unknown) =>
      call.emit('error', toRpcError(asRefusal(error) ?? internalError)),
    );
  }

  private async serve(call: Call): Promise<void> {
    const identity = await this.signer.verify(call.metadata.get(identityHeader)[0], 'grid');
    const { leases, registry, signer, bus, lifecycle, dispatcher } = this;
    const { leaseMs } = this.settings;

    const end = (): void => {
      if (!dispatcher.streams.delete(stream)) return;
      clearTimeout(silence);
      stopListening();
      lifecycle.stopping.removeEventListener('abort', end);
      call.end();
      lifecycle.background('take a runner off the list', stream.close());
    };
    const fail = (error: unknown): void => {
      this.log.warn({ err: error }, "Ended a runner's stream");
      end();
    };
    const send = (message: GridMessage['message']): void => {
      if (dispatcher.streams.has(stream)) call.write({ message });
    };
    const stream = new RunnerStream(identity, {
      leases,
      registry,
      signer,
      bus,
      leaseMs,
      send,
      fail,
    });
    // A frozen runner must not go on being given jobs.
    const silence = setTimeout(end, leaseMs / 2);
    const stopListening = bus.subscribe(subjects.tokenRevoked(identity.tokenId ?? 'none'), end);

    dispatcher.streams.add(stream);
    lifecycle.stopping.addEventListener('abort', end);
    call.on('data', (message: RunnerMessage) => {
      if (!dispatcher.streams.has(stream)) return;
      if (Date.now() > (identity.expiresAt ?? Infinity)) return end();
      silence.refresh();
      stream.receive(message);
    });
    for (const event of ['end', 'cancelled', 'error']) call.on(event, end);
    if (lifecycle.stopping.aborted || call.cancelled) end();
  }
}
