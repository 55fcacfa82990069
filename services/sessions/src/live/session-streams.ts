import { subjects } from '@matinee/contracts';
import { isRawInput } from '@matinee/live/protocol';
import {
  actAs,
  asRefusal,
  Bus,
  currentIdentity,
  demand,
  type Identity,
  invalid,
  JobChannel,
  parseSmallJson,
  shownTo,
} from '@matinee/service-kit';
import { validate } from '@matinee/steps';
import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import type { WebSocket } from 'ws';
import { actionSchema } from '../commands/action-schemas.ts';
import { present } from '../store/session-view.ts';
import { Sessions } from '../store/sessions.ts';

const inputTimeoutMs = 60_000;
const touchEveryMs = 5000;
// Repeats what a lost wake-up would have said.
const refreshMs = 10_000;

/**
 * A viewer's WebSocket. It gets JPEG frames, the runner's events, and the session after each
 * change. It takes raw input, which reaches the runner in order and without a database read.
 */
@Injectable()
export class SessionStreams {
  constructor(
    private readonly sessions: Sessions,
    private readonly channel: JobChannel,
    private readonly bus: Bus,
  ) {}

  serve(socket: WebSocket, id: string): void {
    const identity = currentIdentity();
    this.followSession(socket, id, identity);
    this.takeInput(socket, id, identity);
  }

  private followSession(socket: WebSocket, id: string, identity: Identity): void {
    let last = '';
    let showing = false;
    const inOrder = pLimit(1);
    const sendSession = async (): Promise<void> => {
      const session = shownTo(identity, present(await this.sessions.get(id)));
      const message = JSON.stringify({ type: 'session', session });
      if (socket.readyState !== socket.OPEN) return;
      if (message !== last) socket.send(message);
      last = message;
      if (session.status === 'ended') socket.close(1000);
      if (session.status === 'open' && !showing) this.channel.showTo(socket, id);
      showing ||= session.status === 'open';
    };
    const refresh = (): void => {
      inOrder(() => actAs(identity, sendSession)).catch(() => socket.close(1011));
    };
    const unsubscribe = this.bus.subscribe(subjects.sessionChanged(id), refresh);
    const timer = setInterval(refresh, refreshMs);
    socket.once('close', () => {
      unsubscribe();
      clearInterval(timer);
    });
    refresh();
  }

  private takeInput(socket: WebSocket, id: string, identity: Identity): void {
    let touchedAt = 0;
    const pass = async (data: Buffer): Promise<void> => {
      demand('write', identity);
      const request = validate(actionSchema, parseSmallJson(data));
      if (!isRawInput(request)) throw invalid('The stream takes raw input only');
      const answer = this.channel.ask<{ error?: string }>(
        id,
        { name: 'input', request: { events: [request] } },
        inputTimeoutMs,
      );
      const touch =
        Date.now() - touchedAt > touchEveryMs
          ? actAs(identity, () => this.sessions.touch(id))
          : undefined;
      if (touch) touchedAt = Date.now();
      const [{ error }] = await Promise.all([answer, touch]);
      if (error !== undefined) throw invalid(error);
    };
    socket.on('message', (data: Buffer) => {
      pass(data).catch((error: unknown) => {
        socket.send(
          JSON.stringify({
            type: 'notice',
            text: asRefusal(error)?.message ?? "That input couldn't be read",
          }),
        );
      });
    });
  }
}
