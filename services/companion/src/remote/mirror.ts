import {
  actAs,
  asRefusal,
  Bus,
  conflict,
  currentIdentity,
  frameSender,
  Lifecycle,
  pause,
} from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import type { WebSocket } from 'ws';
import { Devices } from '../devices/devices.ts';
import type { Phone } from '../devices/schemas.ts';
import { subjects } from '../subjects.ts';
import { Commands } from './commands.ts';

const renewMs = 5000;
/** A phone stops by itself this long after its last viewer has gone, however that one went. */
const leaseSeconds = 15;
const frameMs = 10_000;
const endsTheView = new Set(['phone_offline', 'not_found']);

@Injectable()
export class Mirror {
  constructor(
    private readonly devices: Devices,
    private readonly commands: Commands,
    private readonly bus: Bus,
    private readonly lifecycle: Lifecycle,
  ) {}

  publish(id: string, frame: Buffer): void {
    this.bus.publish(subjects.frame(id), frame);
  }

  async snapshot(phone: Phone): Promise<Uint8Array> {
    let frame: Uint8Array | undefined;
    const arrival = new AbortController();
    const unsubscribe = this.bus.subscribe(subjects.frame(phone.id), ({ data }) => {
      frame = data;
      arrival.abort();
    });
    try {
      await this.bus.connection.flush();
      await this.commands.ask(phone, { type: 'mirror', seconds: 1 });
      await pause(frameMs, arrival.signal);
    } finally {
      unsubscribe();
    }
    if (!frame) throw conflict('command_failed', 'The phone sent no picture');
    return frame;
  }

  /** Sends JPEGs as binary messages, and as text `{ problem }`, which is null while all is well. */
  showTo(socket: WebSocket, id: string): void {
    const identity = currentIdentity();
    const sendFrame = frameSender(socket);
    let isAsking = false;
    const renew = async (): Promise<void> => {
      const phone = await this.devices.able(id, 'mirror');
      if (isAsking) return;
      isAsking = true;
      await this.commands
        .ask(phone, { type: 'mirror', seconds: leaseSeconds })
        .finally(() => (isAsking = false));
      socket.send(JSON.stringify({ problem: null }));
    };
    const check = (): void => {
      actAs(identity, renew).catch((error: unknown) => {
        const { code = '', message = "The phone couldn't be reached" } = asRefusal(error) ?? {};
        socket.send(JSON.stringify({ problem: message }));
        if (endsTheView.has(code)) socket.close(1000, 'The phone has left');
      });
    };
    const restart = (): void => socket.close(1012, 'The server is restarting');
    const stops = [
      this.bus.subscribe(subjects.frame(id), ({ data }) => sendFrame(data)),
      this.devices.watch(id, renewMs, check),
      () => this.lifecycle.stopping.removeEventListener('abort', restart),
    ];
    this.lifecycle.stopping.addEventListener('abort', restart);
    socket.once('close', () => {
      for (const stop of stops) stop();
    });
    check();
  }
}
