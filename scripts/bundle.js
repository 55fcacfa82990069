// Compiles the CLI and the services into dist/server. Node takes a millisecond to load a file, so
// modules are joined in chunks, and only the entries keep their place in the source tree.
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { posix, relative } from 'node:path';
import { build } from 'rolldown';

const output = 'dist/server';
const services = readdirSync('services').map((name) => `services/${name}`);
const tasksIn = (project) =>
  readdirSync(`${project}/src`, { recursive: true })
    .filter((file) => file.endsWith('.tasks.ts'))
    .map((file) => `${project}/src/${file.replaceAll('\\', '/')}`);
const entries = [
  'apps/cli/src/main.ts',
  'libs/service-kit/src/index.ts',
  // What worker processes load.
  'libs/service-kit/src/workers/worker.entry.ts',
  ...['libs/service-kit', ...services].flatMap(tasksIn),
  // For the benchmarks.
  'libs/probe/src/index.ts',
  'libs/visual/src/index.ts',
  'services/runner/src/link/grid-stream.ts',
  ...services.flatMap((service) => [`${service}/src/main.ts`, `${service}/src/index.ts`]),
];

// What a start loads as hundreds of small files. Native code, and packages that read their own files, stay apart.
const inlined = [
  '@bufbuild/protobuf',
  '@exodus/bytes',
  '@nestjs',
  'commander',
  'csv-parse',
  'fastify',
  'htmlparser2',
  'jose',
  'mime',
  'openai',
  'prom-client',
  'rate-limiter-flexible',
  'rxjs',
  'socks',
  'tldts',
  'undici',
  'uuid',
  'ws',
  'yaml',
  'zod',
];
// What those import, but is optional, or must be the one copy that the packages apart use too.
const shared = [
  '@grpc',
  '@nats-io',
  '@opentelemetry',
  'bufferutil',
  'pino',
  'reflect-metadata',
  'utf-8-validate',
];

function isExternal(id, importer) {
  if (!/^(@|\w)/.test(id) || /^@(matinee|oxc-project)\//.test(id) || entries.includes(id))
    return false;
  const isIn = (names) => names.some((name) => id === name || id.startsWith(`${name}/`));
  return importer?.includes('node_modules') ? isIn(shared) : !isIn(inlined);
}

/** A module's `import.meta.url` stays its place in the tree, so relative paths read as in the source. */
const keepPlaces = {
  name: 'keep-places',
  transform: (code, id) =>
    code.includes('import.meta.url')
      ? code.replaceAll(
          'import.meta.url',
          `new URL("<output>/${relative('.', id).replace(/\.ts$/, '.js')}", import.meta.url).href`,
        )
      : null,
  renderChunk: (code, { fileName }) =>
    code.replaceAll('<output>', posix.relative(posix.dirname(fileName), '.') || '.'),
};

await build({
  input: Object.fromEntries(entries.map((entry) => [entry.replace(/\.ts$/, ''), entry])),
  platform: 'node',
  tsconfig: 'tsconfig.base.json',
  plugins: [keepPlaces],
  external: isExternal,
  output: { dir: output, cleanDir: true, chunkFileNames: 'chunks/[name].js', keepNames: true },
});

for (const migrations of services.map((service) => `${service}/migrations`).filter(existsSync)) {
  cpSync(migrations, `${output}/${migrations}`, { recursive: true });
}
