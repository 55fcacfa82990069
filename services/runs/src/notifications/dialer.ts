import type { Socket } from 'node:net';
import { AddressRefused, describeFailure, dial } from '@matinee/dial';
import type { Endpoint } from '@matinee/guard';
import { serviceSettings, Settings } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';

/** A failure that trying again wouldn't mend. */
export class Undeliverable extends Error {}

/** Every connection that a notification makes, under the runners' address rule. */
@Injectable()
export class Dialer {
  private innerPorts: Endpoint[];

  constructor(settings: Settings) {
    this.innerPorts = settings.get('MATINEE_INNER_ADDRESSES');
  }

  /** Replaces the inner addresses, for ports that are chosen after this service has started. */
  keepFrom(addresses: string): void {
    this.innerPorts = serviceSettings.shape.MATINEE_INNER_ADDRESSES.parse(addresses);
  }

  /** The signal also ends the connection. */
  async connect(endpoint: Endpoint, signal: AbortSignal): Promise<Socket> {
    try {
      return await dial(endpoint, this.innerPorts, signal);
    } catch (error) {
      const Failure = error instanceof AddressRefused ? Undeliverable : Error;
      throw new Failure(describeFailure(endpoint, error), { cause: error });
    }
  }
}
