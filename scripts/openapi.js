// Merges every service's routes into dist/openapi.json. The gateway routes by it, and the API
// client is generated from it.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { describeService } from '../libs/service-kit/src/index.ts';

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
  const service = (await import(`../services/${name}/src/index.ts`))[`${name}Service`];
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
const [file, text] = ['dist/openapi.json', JSON.stringify(merged)];
mkdirSync('dist', { recursive: true });
// Under `npm run dev`, a write restarts the gateway.
if (!existsSync(file) || readFileSync(file, 'utf8') !== text) writeFileSync(file, text);
