import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout } from '../support/cli.ts';

const read = (path: string) => readFileSync(join(checkout, path), 'utf8');
const { paths, components } = JSON.parse(read('dist/openapi.json'));
const resolve = (schema) =>
  schema?.$ref ? components.schemas[schema.$ref.split('/').pop()] : schema;
const operations = Object.entries(paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({
    ...operation,
    route: `${method.toUpperCase()} ${path.replace('/api/v1', '')}`,
  })),
);

const stated = new Set(
  read('docs/limits.md')
    .split('## Lists')[1]
    .match(/(?<=`)GET \/[^`]+/g),
);

test('every list has pages of a bounded size, or a cap that the manual states', () => {
  const lists = operations.filter(({ route, responses, operationId }) => {
    const { properties = {} } = resolve(responses[200].content['application/json']?.schema) ?? {};
    const holdsList = Object.values(properties).some((field) => resolve(field).type === 'array');
    // One thing's own lists came in a body, which has its limit.
    return (
      route.startsWith('GET') &&
      (operationId.startsWith('list') || (holdsList && !properties.id && !properties.sessionId))
    );
  });
  expect(lists.length).toBeGreaterThan(30);
  const unbounded = lists.filter(({ route, parameters }) => {
    const named = (...names: string[]) => parameters.find(({ name }) => names.includes(name));
    return (
      !(named('limit')?.schema.maximum <= 500 && named('cursor', 'offset')) && !stated.has(route)
    );
  });
  expect(unbounded.map(({ route }) => route)).toEqual([]);
});
