// Writes schema/test.schema.json and docs/steps.md from the step catalogue: npm run reference
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { runnerImport } from 'vite';

const { module } = await runnerImport('./scripts/reference-files.js');
for (const [file, text] of Object.entries(module.referenceFiles())) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}
