import { randomUUID } from 'node:crypto';
import { actAs, Bus, currentIdentity, Lifecycle } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import type { WebSocket } from 'ws';
import { Database } from '../database.ts';
import { Devices } from '../devices/devices.ts';
import { subjects } from '../subjects.ts';
import { BusStream } from './bus-stream.ts';
import { leaseMs, renewMs, sendBounded, supervise } from './sockets.ts';

const kinds = { open: 1, data: 2, close: 3 };
const headerBytes = 5;
const pieceBytes = 65_536;

/** The phone's end of the relay: one WebSocket, which carries numbered byte streams to its DevTools socket. */
@Injectable()
export class Bridges {
  constructor(
    private readonly database: Database,
    private readonly devices: Devices,
    private readonly bus: Bus,
    private readonly lifecycle: Lifecycle,
  ) {}

  serve(socket: WebSocket, id: string): void {
    const bridgeId = randomUUID();
    supervise(socket, this.lifecycle);
    this.carryStreams(socket, bridgeId);
    const offering = this.offer(socket, id, bridgeId).finally(() => socket.terminate());
    this.lifecycle.background("offer a phone's bridge", offering);
  }

  /** Says in the database that the bridge is here, until it closes or another takes its place. */
  private async offer(socket: WebSocket, id: string, bridgeId: string): Promise<void> {
    const closed = new Promise((resolve) => socket.once('close', resolve));
    const identity = currentIdentity();
    const hold = async (where: object): Promise<void> => {
      const { count } = await this.database.device.updateMany({
        where: { id, present: true, ...where },
        data: { bridgeId, bridgeUntil: new Date(Date.now() + leaseMs) },
      });
      if (count === 0) socket.terminate();
    };
    await this.bus.connection.flush();
    await hold({});
    this.bus.publish(subjects.deviceChanged(id));
    const unwatch = this.devices.watch(id, renewMs, () =>
      this.lifecycle.background(
        "renew a phone's bridge",
        actAs(identity, () => hold({ bridgeId })),
      ),
    );
    await closed;
    unwatch();
    await this.database.device.updateMany({
      where: { id, bridgeId },
      data: { bridgeId: null, bridgeUntil: null },
    });
  }

  private carryStreams(socket: WebSocket, bridgeId: string): void {
    const streams = new Map<number, BusStream>();
    let opened = 0;
    const send = (kind: number, number: number, payload: Buffer = Buffer.alloc(0)): void => {
      const header = Buffer.alloc(headerBytes, kind);
      header.writeUInt32BE(number, 1);
      sendBounded(socket, Buffer.concat([header, payload]), true);
    };
    const unsubscribe = this.bus.subscribe(subjects.openStream(bridgeId), (request) => {
      const number = ++opened;
      const stream = new BusStream(this.bus, request.string(), 'phone');
      streams.set(number, stream);
      send(kinds.open, number);
      stream.on('data', (data: Buffer) => {
        for (let start = 0; start < data.length; start += pieceBytes)
          send(kinds.data, number, data.subarray(start, start + pieceBytes));
      });
      stream.once('close', () => streams.delete(number) && send(kinds.close, number));
      request.respond();
    });
    socket.on('message', (message: Buffer, isBinary) => {
      if (!isBinary || message.length < headerBytes) return socket.close(1003, 'Not a frame');
      const number = message.readUInt32BE(1);
      const [stream, payload] = [streams.get(number), message.subarray(headerBytes)];
      if (message[0] === kinds.data) stream?.write(payload);
      if (message[0] !== kinds.close) return;
      streams.delete(number);
      stream?.destroy(payload.length > 0 ? new Error(payload.toString('utf8', 0, 500)) : undefined);
    });
    socket.once('close', () => {
      unsubscribe();
      for (const stream of streams.values()) stream.destroy(new Error('The bridge closed'));
    });
  }
}
