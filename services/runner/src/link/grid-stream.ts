import { credentials, Metadata } from '@grpc/grpc-js';
import {
  type GridMessage,
  type JoinReply,
  RunnerLinkClient,
  type RunnerMessage,
} from '@matinee/contracts';
import { channelOptions, identityHeader } from '@matinee/service-kit';

export type Outgoing = NonNullable<RunnerMessage['message']>;
export type Incoming = NonNullable<GridMessage['message']>;

/** One stream to the grid, from when it is opened until it ends for any reason. */
export class GridStream {
  /** Resolves with the reason. */
  readonly ended: Promise<string>;
  private readonly call: ReturnType<RunnerLinkClient['attach']>;
  private readonly heldFrames = new Map<string, Outgoing>();

  constructor(
    gatewayUrl: string,
    { gridAddress, tls, ticket }: JoinReply,
    receive: (message: Incoming) => void,
  ) {
    const address = gridAddress.startsWith(':')
      ? new URL(gatewayUrl).hostname + gridAddress
      : gridAddress;
    // Its own connection, so that one which has gone silent isn't handed to the next stream.
    const options = { ...channelOptions, 'grpc.use_local_subchannel_pool': 1 };
    const client = new RunnerLinkClient(
      address,
      tls ? credentials.createSsl() : credentials.createInsecure(),
      options,
    );
    const metadata = new Metadata();
    metadata.set(identityHeader, ticket);
    this.call = client.attach(metadata);
    this.call.on('data', ({ message }: GridMessage) => message && receive(message));
    this.ended = new Promise<string>((resolve) => {
      this.call.on('error', (error) => resolve(`${address}: ${error.message}`));
      this.call.on('end', () => resolve('The grid ended the stream'));
    }).finally(() => client.close());
  }

  /** On a slow link, only each job's latest frame waits. */
  send(message: Outgoing): void {
    if (!this.call.writable) return;
    if (message.$case === 'frame' && this.call.writableLength > 1)
      this.heldFrames.set(message.value.jobId, message);
    else this.write(message);
  }

  close(): void {
    this.call.cancel();
  }

  private write(message: Outgoing): void {
    if (message.$case === 'frame') this.heldFrames.delete(message.value.jobId);
    this.call.write({ message }, () => setImmediate(() => this.sendHeldFrames()));
  }

  private sendHeldFrames(): void {
    for (const frame of this.heldFrames.values()) this.send(frame);
  }
}
