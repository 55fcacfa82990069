import { readFileSync } from 'node:fs';
import { dist, type RouteRules, type ToolOptions } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import type { Components, Schema } from './mcp/brief-schemas.ts';

export const openApiFile = new URL('openapi.json', dist);

export interface Operation {
  operationId: string;
  summary: string;
  parameters?: {
    name: string;
    in: string;
    required?: boolean;
    description?: string;
    schema: Schema;
  }[];
  requestBody?: { content: Record<string, { schema: Schema }> };
  'x-tool'?: ToolOptions & { isLeftOut?: boolean };
  'x-service': string;
  'x-rules': RouteRules;
}

export type ApiDocument = {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Components };
};

export interface ServiceRoute {
  method: string;
  url: string;
  service: string;
  rules: RouteRules;
}

/** The OpenAPI document that the build merged from every service. */
@Injectable()
export class ApiDescription {
  readonly document = JSON.parse(readFileSync(openApiFile, 'utf8')) as ApiDocument;

  /** The id of the operation that a route, such as `/api/v1/tokens/:id`, stands for. */
  nameOf(method: string, url: string): string {
    const operations = this.document.paths[url.replaceAll(/:(\w+)/g, '{$1}')];
    return operations?.[method.toLowerCase()]?.operationId ?? `${method} ${url}`;
  }

  routesOfOtherServices(): ServiceRoute[] {
    return Object.entries(this.document.paths)
      .flatMap(([path, operations]) =>
        Object.entries(operations).map(([method, operation]) => ({
          method: method.toUpperCase(),
          url: path.replaceAll(/\{(\w+)\}/g, ':$1'),
          service: operation['x-service'],
          rules: operation['x-rules'],
        })),
      )
      .filter(({ service }) => service !== 'gateway');
  }
}
