import type { paths, Schemas } from '@matinee/api-client';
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
import { createQuerySerializer } from 'openapi-fetch';

type Service = 'recordings' | 'sessions' | 'runs';
type Json<Value> = { content: { 'application/json': Value } };
type Short<Path> = Path extends `/api/v1${infer Rest}` ? Rest : never;
type RoutesWith<Method extends 'get' | 'post' | 'delete'> = {
  [
    Path in keyof paths as paths[Path][Method] extends object
      ? `${Uppercase<Method>} ${Short<Path>}`
      : never
  ]: paths[Path][Method];
};
/** The API's operations, by names such as `GET /live-sessions/{id}`. */
type Routes = RoutesWith<'get'> & RoutesWith<'post'> & RoutesWith<'delete'>;
export type Route = keyof Routes;
export type ReplyOf<Name extends Route> = Routes[Name] extends {
  responses: { 200: Json<infer Reply> };
}
  ? Reply
  : never;
export type BodyOf<Name extends Route> = Routes[Name] extends { requestBody?: Json<infer Body> }
  ? Body
  : never;
type FieldOf<Body> = Body extends object ? keyof Body : never;

export type Options<Name extends Route, Body> = {
  id?: string;
  query?: Routes[Name] extends { parameters: { query?: infer Query } } ? Query : never;
  body?: Body;
  signal?: AbortSignal;
  // A body that is built by spreading could otherwise hold a field that its route no longer has.
} & Record<Exclude<FieldOf<Body>, FieldOf<BodyOf<Name>>>, never>;

/** The agent uses the routes that a person would, with an editor's rights, so it can do no more. */
@Injectable()
export class PlatformApi {
  private readonly urls: Record<Service, string>;

  constructor(
    settings: Settings,
    private readonly signer: Signer,
  ) {
    const urlOf = (service: Service): string => settings.addressOf(service, 'URL');
    this.urls = {
      recordings: urlOf('recordings'),
      sessions: urlOf('sessions'),
      runs: urlOf('runs'),
    };
  }

  async call<Name extends Route, Body extends BodyOf<Name>>(
    service: Service,
    route: Name,
    options?: Options<Name, Body>,
  ): Promise<ReplyOf<Name>> {
    return (await (await this.send(service, route, options)).json()) as ReplyOf<Name>;
  }

  /** Throws a Refusal unless it succeeds. */
  async send(
    service: Service,
    route: Route,
    {
      id = '',
      query,
      body,
      signal,
    }: { id?: string; query?: unknown; body?: unknown; signal?: AbortSignal } = {},
  ): Promise<Response> {
    const [method, path] = route.replace('{id}', encodeURIComponent(id)).split(' ');
    const url = new URL(`/api/v1${path}?${createQuerySerializer()(query)}`, this.urls[service]);
    const headers = {
      [identityHeader]: await this.signer.sign(currentIdentity(), 'http'),
      traceparent: traceParentOf() ?? '',
    };
    const response = await fetch(url, {
      method,
      headers,
      signal,
      body: JSON.stringify(body),
    }).catch(() => {
      signal?.throwIfAborted();
      throw unavailable(`The ${service} service is unavailable. Try again shortly.`);
    });
    if (response.ok) return response;
    const { code, error } = (await response.json()) as Schemas['Error'];
    throw new Refusal(response.status, code, error);
  }
}
