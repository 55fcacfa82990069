import { allowedAddresses, describeFailure, dial } from '@matinee/dial';
import { type Endpoint, endpointOf } from '@matinee/guard';
import { serviceSettings, Settings } from '@matinee/service-kit';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { ClientOptions } from 'openai';
import { Agent, buildConnector, fetch } from 'undici';

const connectMs = 15_000;
const maxReplyBytes = 20 * 2 ** 20;

/** Every connection to a model, under the runners' address rule. That lets a local model be used. */
@Injectable()
export class ModelTransport implements OnApplicationShutdown {
  private innerPorts: Endpoint[];
  private readonly secure = buildConnector({});
  private readonly dispatcher = new Agent({
    // A task's own deadline applies: a local model can think for minutes before its first byte.
    headersTimeout: 0,
    bodyTimeout: 0,
    maxResponseSize: maxReplyBytes,
    connect: (options, done) => void this.connect(options, done),
  });

  constructor(settings: Settings) {
    this.innerPorts = settings.get('MATINEE_INNER_ADDRESSES');
  }

  /** Replaces the inner addresses, for ports that are chosen after this service has started. */
  keepFrom(addresses: string): void {
    this.innerPorts = serviceSettings.shape.MATINEE_INNER_ADDRESSES.parse(addresses);
  }

  /** A redirect isn't followed, so a key goes nowhere but to its endpoint. */
  get clientOptions(): Pick<ClientOptions, 'fetch' | 'fetchOptions'> {
    const fetchOptions: object = { dispatcher: this.dispatcher, redirect: 'manual' };
    return { fetch: fetch as unknown as ClientOptions['fetch'], fetchOptions };
  }

  /** What makes an endpoint not worth a single try. */
  async refusalOf(baseUrl: string): Promise<string | undefined> {
    const endpoint = endpointOf(new URL(baseUrl));
    return allowedAddresses(endpoint, this.innerPorts).then(
      () => undefined,
      (error: unknown) => describeFailure(endpoint, error),
    );
  }

  async onApplicationShutdown(): Promise<void> {
    await this.dispatcher.destroy();
  }

  private async connect(
    options: buildConnector.Options,
    done: buildConnector.Callback,
  ): Promise<void> {
    const endpoint = endpointOf(options);
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), connectMs);
    try {
      const httpSocket = await dial(endpoint, this.innerPorts, timeout.signal);
      if (options.protocol === 'https:') this.secure({ ...options, httpSocket }, done);
      else done(null, httpSocket);
    } catch (error) {
      done(new Error(describeFailure(endpoint, error)), null);
    } finally {
      clearTimeout(timer);
    }
  }
}
