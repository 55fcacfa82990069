import {
  currentIdentity,
  type Identity,
  identityHeader,
  Refusal,
  Settings,
  Signer,
  traceParentOf,
  unavailable,
} from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';

type Peer = 'recordings' | 'sessions' | 'runs';
type Request = `${'GET' | 'POST' | 'DELETE'} /${string}`;

interface Options {
  signal?: AbortSignal;
  /** By default, whoever the current work is for. */
  as?: Identity;
}

/** The agent uses the routes that a person would, with an editor's rights, so it can do no more. */
@Injectable()
export class Peers {
  private readonly urls: Record<Peer, string>;

  constructor(
    settings: Settings,
    private readonly signer: Signer,
  ) {
    const urlOf = (peer: Peer): string => settings.addressOf(peer, 'URL');
    this.urls = {
      recordings: urlOf('recordings'),
      sessions: urlOf('sessions'),
      runs: urlOf('runs'),
    };
  }

  async call<Reply>(
    peer: Peer,
    request: Request,
    body?: object,
    options?: Options,
  ): Promise<Reply> {
    return (await (await this.send(peer, request, body, options)).json()) as Reply;
  }

  async download(peer: Peer, request: Request): Promise<Buffer<ArrayBuffer>> {
    return Buffer.from(await (await this.send(peer, request)).arrayBuffer());
  }

  private async send(
    peer: Peer,
    request: Request,
    body?: object,
    { signal, as = currentIdentity() }: Options = {},
  ): Promise<Response> {
    const [method, path] = request.split(' ');
    const headers = {
      [identityHeader]: await this.signer.sign(as, 'http'),
      traceparent: traceParentOf() ?? '',
    };
    const response = await fetch(new URL(`/api/v1${path}`, this.urls[peer]), {
      method,
      headers,
      signal,
      ...(body && { body: JSON.stringify(body) }),
    }).catch(() => {
      signal?.throwIfAborted();
      throw unavailable(`The ${peer} service is unavailable. Try again shortly.`);
    });
    if (response.ok) return response;
    const { code, error } = (await response.json()) as { code: string; error: string };
    throw new Refusal(response.status, code, error);
  }
}
