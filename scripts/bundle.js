// Compiles the CLI and the services into dist/server, which mirrors the source tree, so that
// stack traces and paths relative to a module read the same in both.
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { build } from 'rolldown';

const output = 'dist/server';
const services = readdirSync('services').map((name) => `services/${name}`);
const entries = [
  'apps/cli/src/main.ts',
  'libs/service-kit/src/index.ts',
  ...services.flatMap((service) => [`${service}/src/main.ts`, `${service}/src/index.ts`]),
];

await build({
  input: entries,
  platform: 'node',
  tsconfig: 'tsconfig.base.json',
  external: (id) =>
    /^(@|\w)/.test(id) &&
    !id.startsWith('@matinee/') &&
    !id.startsWith('@oxc-project/') &&
    !entries.includes(id),
  output: {
    dir: output,
    cleanDir: true,
    preserveModules: true,
    preserveModulesRoot: '.',
    keepNames: true,
  },
});

for (const migrations of services.map((service) => `${service}/migrations`).filter(existsSync)) {
  cpSync(migrations, `${output}/${migrations}`, { recursive: true });
}
