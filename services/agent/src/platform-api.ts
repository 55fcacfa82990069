import type { Api, Schemas } from '@matinee/api-client';
import {
  currentIdentity,
  identityHeader,
  Refusal,
  Settings,
  Signer,
  traceParentOf,
  unavailable,
} from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import createClient, {
  type Client,
  type ClientPathsWithMethod,
  type FetchOptions,
  type FetchResponse,
} from 'openapi-fetch';

type PostPath = ClientPathsWithMethod<Api, 'post'>;
type Post<Path extends PostPath> = (Api extends Client<infer Paths> ? Paths : never)[Path]['post'];
type PostOptions<Path extends PostPath> = FetchOptions<Post<Path>>;
type BodyFields<Options extends { body?: unknown }> = FieldsOf<Options['body']>;
type FieldsOf<Body> = Body extends object ? keyof Body : never;

/** The generated client lets a body have fields that its route lacks, so it would miss a renamed one. */
export interface ServiceApi extends Pick<Api, 'GET' | 'DELETE'> {
  POST: <Path extends PostPath, Options extends PostOptions<Path>>(
    path: Path,
    options: Options & Record<Exclude<BodyFields<Options>, BodyFields<PostOptions<Path>>>, never>,
  ) => Promise<FetchResponse<Post<Path>, Options, `${string}/${string}`>>;
}

/**
 * The routes that a person would use, called as whoever the current work is for. That is an editor
 * at most, so the agent can do no more than one. A call throws a Refusal unless it succeeds.
 */
@Injectable()
export class PlatformApi {
  readonly recordings: ServiceApi;
  readonly sessions: ServiceApi;
  readonly runs: ServiceApi;

  constructor(
    private readonly settings: Settings,
    private readonly signer: Signer,
  ) {
    this.recordings = this.clientOf('recordings');
    this.sessions = this.clientOf('sessions');
    this.runs = this.clientOf('runs');
  }

  private clientOf(service: string): ServiceApi {
    return createClient({
      baseUrl: new URL(this.settings.addressOf(service, 'URL')).origin,
      fetch: async (request) => {
        request.headers.set(identityHeader, await this.signer.sign(currentIdentity(), 'http'));
        request.headers.set('traceparent', traceParentOf() ?? '');
        const response = await fetch(request).catch(() => {
          request.signal.throwIfAborted();
          throw unavailable(`The ${service} service is unavailable. Try again shortly.`);
        });
        if (response.ok) return response;
        const { code, error } = (await response.json()) as Schemas['Error'];
        throw new Refusal(response.status, code, error);
      },
    });
  }
}

/** The options of a call to a route that has an `{id}`. */
export const withId = (id: string): { params: { path: { id: string } } } => ({
  params: { path: { id } },
});
