// Bundles the worker thread's code into text, so that it starts the same from source and from dist/.
import { mkdirSync, writeFileSync } from 'node:fs';
import { build } from 'rolldown';

const { output } = await build({
  input: 'src/worker.entry.ts',
  platform: 'node',
  write: false,
  output: { format: 'cjs' },
});
mkdirSync('src/generated', { recursive: true });
writeFileSync(
  'src/generated/worker.ts',
  `export const source: string = ${JSON.stringify(output[0].code)};\n`,
);
