import { currentIdentity, invalid, may, notFound, Refusal, Route } from '@matinee/service-kit';
import { catalogue, suggestName } from '@matinee/steps';
import { All, Controller, Param, Query, Res } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiExcludeEndpoint } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { unauthenticated } from '../access/token-authenticator.ts';
import { ApiDescription } from '../api-description.ts';
import { Loopback } from '../loopback.ts';
import { brief, resolved, type Schema } from './brief-schemas.ts';
import { defaultSet, type Tool, toolsIn } from './tools.ts';

const querySchema = z.object({ tools: z.string().max(500).optional() });

@Controller()
export class McpController {
  private tools?: Tool[];

  constructor(
    private readonly description: ApiDescription,
    private readonly loopback: Loopback,
  ) {}

  @All('/mcp')
  @ApiExcludeEndpoint()
  @RouteConfig({ rules: { permission: 'read', maxMegabytes: 20 } })
  async serve(
    @Query({ schema: querySchema }) { tools: wanted = defaultSet }: z.infer<typeof querySchema>,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const { request } = reply;
    if (request.headers.authorization === undefined)
      throw unauthenticated('Send a token as "Authorization: Bearer TOKEN"');
    const all = (this.tools ??= toolsIn(this.description.document));
    const known = [...new Set([defaultSet, ...all.map(({ set }) => set)])];
    const sets = wanted === 'all' ? known : wanted.split(',').map((set) => set.trim());
    const unknown = sets.find((set) => !known.includes(set));
    if (unknown !== undefined)
      throw invalid(
        `tools: there is no set "${unknown}". Give "all", or some of ${known.join(', ')}.`,
      );
    if (request.method !== 'POST') {
      reply.header('allow', 'POST');
      throw new Refusal(405, 'method_not_allowed', 'MCP messages are sent with POST');
    }

    const identity = currentIdentity();
    const offered = all.filter(({ set }) => sets.includes(set));
    const { serveMcp } = await import('./server.ts');
    await serveMcp(reply, {
      listed: offered.filter(({ permission }) => may(permission, identity)),
      all: offered,
      call: (inner, signal) => this.loopback.call(request, inner, signal),
    });
  }

  @Route('GET', '/schemas/:name', {
    name: 'getSchema',
    summary: 'Describes a step type such as `drag`, all of them for `Step`, or a named schema',
    permission: 'read',
    reply: z.looseObject({}),
    tool: { name: 'ui_schema_get', isCore: true },
  })
  schema(@Param('name') name: string): Record<string, unknown> {
    const { schemas } = this.description.document.components;
    if (/^(Aimed)?Steps?$/.test(name))
      return Object.fromEntries(
        Object.entries(catalogue).map(([type, { summary }]) => [type, summary]),
      );
    const steps = resolved(schemas.Step ?? {}, schemas);
    const isNamed = ({ properties }: Schema): boolean => properties?.type?.enum?.[0] === name;
    const schema = Object.hasOwn(schemas, name)
      ? schemas[name]
      : (steps.oneOf ?? steps.anyOf)?.map((each) => resolved(each, schemas)).find(isNamed);
    if (schema) return { ...brief(schema, schemas) };
    const { message } = notFound(`schema "${name}"`);
    throw new Refusal(
      404,
      'not_found',
      message + suggestName(name, [...Object.keys(catalogue), ...Object.keys(schemas)]),
    );
  }
}
