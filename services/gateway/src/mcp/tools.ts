import type { Permission, ToolOptions } from '@matinee/service-kit';
import type { ApiDocument, Operation } from '../api-description.ts';
import { brief, type Components, resolved, type Schema } from './brief-schemas.ts';

/** One route, as a tool. */
export interface Tool {
  name: string;
  set: string;
  description: string;
  inputSchema: Schema & { type: 'object' };
  permission: Permission;
  method: string;
  /** Its parameters have the names of the tool's arguments. */
  path: string;
  query: string[];
  body?: 'json' | 'bytes';
  texts: NonNullable<ToolOptions['texts']>;
}

export const defaultSet = 'core';

const setsOfServices: Record<string, string> = {
  sessions: 'page',
  recordings: 'tests',
  triage: 'runs',
  baselines: 'visual',
  gateway: 'admin',
};

/** What a path's `{id}` is called in the replies that give it. */
const idNames: Record<string, string> = {
  'live-sessions': 'sessionId',
  'ui-tests': 'uiTestId',
  'runner-tasks': 'taskId',
  live: 'deviceId',
  devices: 'deviceId',
};

const fileFields: Record<string, Schema> = {
  text: { type: 'string', description: 'The content, if it is text.' },
  base64: { type: 'string', description: 'In place of `text`.' },
  contentType: { type: 'string' },
};

const forTokens = new Set<Permission>(['read', 'write', 'admin', 'operate']);

function bodyOf(operation: Operation, components: Components): Schema | undefined {
  if (operation['x-rules'].upload) return { properties: fileFields };
  const schema = operation.requestBody?.content['application/json']?.schema;
  if (!schema) return undefined;
  const whole = resolved(schema, components);
  return whole.properties ? brief(whole, components) : brief(schema, components);
}

function parameterSchema(schema: Schema, components: Components): Schema {
  const short = brief(schema, components);
  const isFlag = short.enum?.join() === 'true,false';
  return isFlag ? { type: 'boolean', description: short.description } : short;
}

function toolFor(
  method: string,
  template: string,
  operation: Operation,
  components: Components,
): Tool {
  const { name, isCore, set, hint, texts = [] } = operation['x-tool'] ?? {};
  const path = template.replace(/([\w-]+)\/\{id\}/, (whole, owner: string) =>
    idNames[owner] ? `${owner}/{${idNames[owner]}}` : whole,
  );
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, parameter = '']) => parameter);
  const inQuery = (operation.parameters ?? []).filter(
    (parameter) => parameter.in === 'query' && parameter.name !== 'namespace',
  );
  const body = bodyOf(operation, components);
  const properties = Object.fromEntries([
    ...inPath.map((parameter) => [parameter, { type: 'string' }] as const),
    ...inQuery.map(
      ({ name: parameter, description, schema }) =>
        [parameter, parameterSchema({ description, ...schema }, components)] as const,
    ),
    ...Object.entries(body?.properties ?? {}),
  ]);
  const required = new Set([
    ...inPath,
    ...inQuery.flatMap((parameter) => (parameter.required ? parameter.name : [])),
    ...(body?.required ?? []),
  ]);
  const service = operation['x-service'];
  return {
    name:
      name ?? operation.operationId.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
    set: isCore ? defaultSet : (set ?? setsOfServices[service] ?? service),
    description: [`${operation.summary}.`, hint, body?.properties ? '' : body?.description]
      .filter(Boolean)
      .join(' '),
    inputSchema: {
      type: 'object',
      properties,
      required: required.size > 0 ? [...required] : undefined,
    },
    permission: operation['x-rules'].permission,
    method: method.toUpperCase(),
    path,
    query: inQuery.map((parameter) => parameter.name),
    body: body && (operation['x-rules'].upload ? 'bytes' : 'json'),
    texts,
  };
}

/** A tool for each route that a token can call, but for those that stream. */
export function toolsIn({ paths, components }: ApiDocument): Tool[] {
  return Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations)
      .filter(
        ([, { 'x-rules': rules, 'x-tool': tool }]) =>
          forTokens.has(rules.permission) && !tool?.isLeftOut && !path.endsWith('/stream'),
      )
      .map(([method, operation]) => toolFor(method, path, operation, components.schemas)),
  );
}
