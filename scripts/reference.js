// Writes the files that are generated from the source and the built OpenAPI: npm run reference
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { referenceFiles } from './reference-files.js';

for (const [file, text] of Object.entries(referenceFiles())) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}
