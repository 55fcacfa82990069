import type { Events } from '@matinee/contracts';
import {
  AckPolicy,
  jetstream,
  type JetStreamClient,
  jetstreamManager,
  type JsMsg,
} from '@nats-io/jetstream';
import { nanos } from '@nats-io/transport-node';
import { Injectable } from '@nestjs/common';
import { currentIdentity, inNamespace } from '../identity.ts';
import { Lifecycle } from '../lifecycle.ts';
import { Log } from '../log.ts';
import { Settings } from '../settings.ts';
import { Bus } from './bus.ts';

const stream = 'MATINEE_EVENTS';
const keptMs = 7 * 24 * 60 * 60_000;
const retryMs = 2000;

export interface OutboxRow {
  name: string;
  payload: string;
}

/** The row to insert in the service's outbox, in the transaction that makes the event true. */
export function outboxRow<Name extends keyof Events>(
  name: Name,
  event: Events[Name],
  namespace = currentIdentity().namespace,
): OutboxRow {
  return { name, payload: JSON.stringify({ namespace, event }) };
}

/** Events that the broker keeps until each consumer has handled them. */
@Injectable()
export class DurableEvents {
  private readonly client: JetStreamClient;

  constructor(
    private readonly bus: Bus,
    private readonly lifecycle: Lifecycle,
    private readonly settings: Settings,
    private readonly log: Log,
  ) {
    this.client = jetstream(bus.connection);
  }

  async publish(id: string, { name, payload }: OutboxRow): Promise<void> {
    await this.client.publish(`events.${name}`, payload, { msgID: id });
  }

  /** Safe to repeat. It is repeated after a failure, as the broker may have come back empty. */
  async ensureStream(): Promise<void> {
    const manager = await jetstreamManager(this.bus.connection);
    await manager.streams.add({ name: stream, subjects: ['events.*'], max_age: nanos(keptMs) });
  }

  /** Handles each event on one of this service's replicas. It can arrive twice. */
  consume<Name extends keyof Events>(
    name: Name,
    handle: (event: Events[Name]) => Promise<void>,
  ): void {
    const durable = `${this.settings.service}-${name}`;
    this.lifecycle.every(retryMs, `consume ${name} events`, async () => {
      await this.ensureStream();
      const manager = await jetstreamManager(this.bus.connection);
      await manager.consumers.add(stream, {
        durable_name: durable,
        filter_subject: `events.${name}`,
        ack_policy: AckPolicy.Explicit,
        ack_wait: nanos(10_000),
      });
      const consumer = await this.client.consumers.get(stream, durable);
      const messages = await consumer.consume({
        max_messages: 20,
        expires: 5000,
        abort_on_missing_resource: true,
      });
      const stop = (): void => messages.stop();
      if (this.lifecycle.stopping.aborted) stop();
      this.lifecycle.stopping.addEventListener('abort', stop);
      try {
        for await (const message of messages) await this.deliver(message, handle);
      } finally {
        this.lifecycle.stopping.removeEventListener('abort', stop);
      }
    });
  }

  private async deliver<Event>(
    message: JsMsg,
    handle: (event: Event) => Promise<void>,
  ): Promise<void> {
    try {
      const { namespace, event } = message.json<{ namespace: string; event: Event }>();
      await inNamespace(namespace, () => handle(event));
      message.ack();
    } catch (error) {
      this.log.warn({ err: error, subject: message.subject }, 'Could not handle an event');
      message.nak(retryMs);
    }
  }
}
