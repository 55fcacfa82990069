import {
  applyDecorators,
  Delete,
  Get,
  HttpCode,
  type NestInterceptor,
  Patch,
  Post,
  Put,
  UseInterceptors,
} from '@nestjs/common';
import { ROUTE_ARGS_METADATA } from '@nestjs/common/constants.js';
import { RouteParamtypes } from '@nestjs/common/enums/route-paramtypes.enum.js';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiBody, ApiExtension, ApiOperation, ApiResponse } from '@nestjs/swagger';
import { map } from 'rxjs';
import { z } from 'zod';
import { errorSchema } from '../errors.ts';
import type { Permission } from '../identity.ts';

export interface RouteRules {
  permission: Permission;
  /** Takes the body as bytes, whatever its content type. */
  upload?: boolean;
  /** The largest body, in megabytes. By default, 5. */
  maxMegabytes?: number;
  /** The most values in a JSON body. By default, as many as in one test. */
  maxValues?: number;
}

/** How a route shows as an MCP tool. By default it is named after the route, in its service's set. */
export interface ToolOptions {
  name?: string;
  /** Puts it in the set that a client gets unless it asks for others. */
  isCore?: boolean;
  set?: string;
  /** What a model needs to know beyond the summary. */
  hint?: string;
  /** Fields of the reply that hold lines of text, which read better outside JSON. */
  texts?: string[];
}

interface RouteOptions<Reply> extends RouteRules {
  /** Its operation id, which names it in generated clients. */
  name: string;
  summary: string;
  /** A JSON reply's schema. A route that has none sends a file or opens a WebSocket. */
  reply?: z.ZodType<Reply>;
  /** `false` gives it no tool. */
  tool?: ToolOptions | false;
}

export const defaultMegabytes = 5;

/** The reply of a route whose handler returns nothing. */
export const doneSchema = z.object({ ok: z.literal(true) }).meta({ id: 'Done' });
export type Done = z.infer<typeof doneSchema>;
export const done: Done = { ok: true };
const answerDone: NestInterceptor = {
  intercept: (_call, next) => next.handle().pipe(map(() => done)),
};

const methods = { GET: Get, POST: Post, PUT: Put, PATCH: Patch, DELETE: Delete };
const bytes = { type: 'string', format: 'binary' };
// A file can itself be JSON, of any shape.
const anyFile = { '*/*': { schema: bytes }, 'application/json': { schema: {} } };

type Handler<Reply> = (...parameters: never[]) => Promise<Reply> | Reply;
type RouteDecorator<Reply> = <Method extends Handler<Reply>>(
  target: object,
  key: string,
  descriptor: TypedPropertyDescriptor<Method>,
) => void;

type BodySchema = z.ZodType<Record<string, unknown>>;

/** The schema of each loaded route's `@Body`, by the route's name. */
export const bodySchemas = new Map<string, BodySchema>();

const noteBodySchema =
  (name: string): MethodDecorator =>
  (target, key) => {
    const parameters = (Reflect.getMetadata(ROUTE_ARGS_METADATA, target.constructor, key) ??
      {}) as Record<string, { schema?: BodySchema }>;
    for (const [place, { schema }] of Object.entries(parameters))
      if (schema && place.startsWith(`${RouteParamtypes.BODY}:`)) bodySchemas.set(name, schema);
  };

/** Defines a route under /api/v1. OpenAPI, the API client and the gateway's routing all come from this. */
export function Route<Reply = void>(
  method: keyof typeof methods,
  path: string,
  options: RouteOptions<Reply>,
): RouteDecorator<NoInfer<Reply extends Done ? void : Reply>> {
  const { name, summary, reply, tool, ...given } = options;
  const rules = { maxMegabytes: defaultMegabytes, ...given };
  return applyDecorators(
    methods[method](`/api/v1${path}`),
    HttpCode(200),
    RouteConfig({ name, rules }),
    noteBodySchema(name),
    ...(Object.is(reply, doneSchema) ? [UseInterceptors(answerDone)] : []),
    ApiOperation({ operationId: name, summary }),
    ApiExtension('x-rules', rules),
    ...(tool === undefined ? [] : [ApiExtension('x-tool', tool || { isLeftOut: true })]),
    ApiResponse(
      reply
        ? { status: 200, description: 'Done', standardSchema: reply }
        : { status: 200, description: 'Done', content: anyFile },
    ),
    ApiResponse({ status: 'default', description: 'Refused', standardSchema: errorSchema }),
    ...(rules.upload ? [ApiBody({ schema: bytes })] : []),
  );
}
