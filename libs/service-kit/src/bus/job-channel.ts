import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type CommandStatus,
  type JobCommand,
  type JobReply,
  maxMessageBytes,
  maxSilenceMs,
  type StatusQuestion,
  subjects,
  watchIntervalMs,
} from '@matinee/contracts';
import { Injectable } from '@nestjs/common';
import pTimeout from 'p-timeout';
import type { WebSocket } from 'ws';
import { conflict, Refusal, unavailable } from '../errors.ts';
import { Lifecycle } from '../lifecycle.ts';
import { Bus } from './bus.ts';

const maxFramesInFlight = 3;
const pollMs = 1000;
const pollTimeoutMs = 3000;

/**
 * Sends frames as fast as the viewer takes them, keeping only the latest. A ping follows each
 * frame, and its pong says that the frame arrived, which no buffer on the way can.
 */
export function frameSender(socket: WebSocket): (frame: Uint8Array) => void {
  let inFlight = 0;
  let latest: Uint8Array | undefined;
  const send = (): void => {
    if (!latest || inFlight >= maxFramesInFlight) return;
    inFlight += 1;
    socket.send(latest);
    socket.ping();
    latest = undefined;
  };
  socket.on('pong', () => {
    inFlight = Math.max(0, inFlight - 1);
    send();
  });
  return (frame) => {
    latest = frame;
    send();
  };
}

/** Reaches the runner that holds a job, through whichever grid replica holds that runner. */
@Injectable()
export class JobChannel {
  constructor(
    private readonly bus: Bus,
    private readonly lifecycle: Lifecycle,
  ) {}

  /** Sends the command once, so it is never carried out twice. */
  async ask<Reply>(jobId: string, command: JobCommand, timeoutMs: number): Promise<Reply> {
    const answer = await (timeoutMs > maxSilenceMs
      ? this.follow(jobId, command, timeoutMs)
      : this.request(jobId, command, timeoutMs, this.bus.lost));
    if ('error' in answer) throw conflict('command_failed', answer.error);
    return answer.reply as Reply;
  }

  /** Until the socket closes, sends it the job's screen as binary messages and its updates as text. */
  showTo(socket: WebSocket, jobId: string): void {
    const sendFrame = frameSender(socket);
    let watched = false;
    const watch = (): void => {
      // A job that no runner holds can't answer, and the next round asks again.
      this.ask(jobId, { name: 'watch', request: { fresh: !watched } }, watchIntervalMs).then(
        () => (watched = true),
        () => (watched = false),
      );
    };
    const close = (): void => socket.close(1012, 'The server is restarting');
    const subscriptions = [
      this.bus.subscribe(subjects.frame(jobId), ({ data }) => sendFrame(data)),
      this.bus.subscribe(subjects.update(jobId), (message) => socket.send(message.string())),
    ];
    const timer = setInterval(watch, watchIntervalMs);
    this.lifecycle.stopping.addEventListener('abort', close);
    socket.once('close', () => {
      clearInterval(timer);
      this.lifecycle.stopping.removeEventListener('abort', close);
      for (const unsubscribe of subscriptions) unsubscribe();
    });
    watch();
  }

  private async request(
    jobId: string,
    command: JobCommand | StatusQuestion,
    timeoutMs: number,
    signal?: AbortSignal,
  ): Promise<JobReply> {
    const data = Buffer.from(JSON.stringify(command));
    if (data.length > maxMessageBytes)
      throw new Refusal(413, 'too_large', 'A command to a runner is limited to 1 MB');
    // The client would send it when the broker is back, after its sender has given up.
    if (this.bus.lost.aborted) throw unavailable('The broker is unavailable. Try again shortly.');
    const sent = this.bus.connection.request(subjects.command(jobId), data, { timeout: timeoutMs });
    const message = await pTimeout(sent, { milliseconds: Infinity, signal }).catch(() => {
      throw unavailable("The runner didn't answer. Try again shortly.");
    });
    return message.json<JobReply>();
  }

  private async follow(jobId: string, command: JobCommand, timeoutMs: number): Promise<JobReply> {
    const id = randomUUID();
    const answered = new AbortController();
    try {
      return await Promise.race([
        this.request(jobId, { ...command, id }, timeoutMs),
        this.pollForAnswer(jobId, id, answered.signal),
      ]);
    } finally {
      answered.abort();
    }
  }

  /** The answer is lost if the broker or the grid restarts while the runner works. The runner still has it. */
  private async pollForAnswer(jobId: string, id: string, signal: AbortSignal): Promise<JobReply> {
    for (let silentMs = 0; silentMs < maxSilenceMs;) {
      const began = performance.now();
      await sleep(pollMs, undefined, { signal });
      const heard = await this.request(jobId, { statusOf: id }, pollTimeoutMs).catch(
        () => undefined,
      );
      const status = heard && 'reply' in heard ? (heard.reply as CommandStatus) : undefined;
      if (status?.state === 'done') return status.answer;
      if (status?.state === 'unknown')
        throw unavailable("The command didn't reach the runner, so nothing was done. Try again.");
      // A round that took longer was held up by this process, and not by the runner.
      silentMs = status
        ? 0
        : silentMs + Math.min(performance.now() - began, pollMs + pollTimeoutMs);
    }
    throw unavailable(
      'The runner stopped answering. It may have carried out the command, so look at the page before you try again.',
    );
  }
}
