// Merges every service's routes into dist/openapi.json. The gateway routes by it, and the API
// client is generated from it.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';

const built = (path) => import(new URL(`../dist/server/${path}`, import.meta.url));
const { describeService } = await built('libs/service-kit/src/index.js');
const { version } = JSON.parse(readFileSync('package.json', 'utf8'));

const paths = {};
const schemas = {};
const owners = new Map();
const namespace = {
  name: 'namespace',
  in: 'query',
  description: "By default, the token's own.",
  schema: { type: 'string' },
};

function claim(what, service) {
  if (owners.has(what)) throw new Error(`Both ${owners.get(what)} and ${service} define ${what}`);
  owners.set(what, service);
}

for (const name of readdirSync('services')) {
  const service = (await built(`services/${name}/src/index.js`))[`${name}Service`];
  const document = await describeService(service);

  for (const [path, operations] of Object.entries(document.paths)) {
    for (const [method, operation] of Object.entries(operations)) {
      claim(`${method.toUpperCase()} ${path.replaceAll(/\{\w+\}/g, '{}')}`, name);
      claim(`the operation ${operation.operationId}`, name);
      const { permission } = operation['x-rules'];
      if (permission === 'public') operation.security = [];
      else if (!['attempt', 'device'].includes(permission)) operation.parameters.push(namespace);
      (paths[path] ??= {})[method] = { ...operation, 'x-service': name };
    }
  }
  for (const [id, schema] of Object.entries(document.components.schemas)) {
    if (id in schemas && !isDeepStrictEqual(schemas[id], schema))
      throw new Error(`Two different schemas are named ${id}`);
    schemas[id] = schema;
  }
}

const merged = {
  openapi: '3.0.3',
  info: { title: 'Matinee', version, license: { name: 'Apache-2.0' } },
  security: [{ bearer: [] }],
  paths,
  components: { schemas, securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } } },
};
writeFileSync('dist/openapi.json', JSON.stringify(merged));
