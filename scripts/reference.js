// Writes the files that are generated from the source and the built OpenAPI: npm run reference
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { runnerImport } from 'vite';

const { module } = await runnerImport('./scripts/reference-files.js');
for (const [file, text] of Object.entries(module.referenceFiles())) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}
