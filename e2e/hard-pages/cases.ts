import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { casesFolder } from './server.ts';

export interface Expected {
  verdict: string;
  /** The first of `steps` to fail, from 0. */
  failedStep?: number;
  effects?: string[];
  /** Parts of the run's error. */
  error?: string | string[];
  /** Every note of the run's steps. */
  notes?: string[];
  /** The kinds of its warnings. */
  warnings?: string[];
  /** More of the result's `extras`. */
  extras?: object;
}

export interface Case {
  name: string;
  expected: Expected;
  write: (folder: string, url: string) => void;
}

const read = (...path: string[]) => readFileSync(join(...path), 'utf8');

const folderCases = readdirSync(casesFolder).map((name): Case => ({
  name,
  expected: JSON.parse(read(casesFolder, name, 'expect.json')),
  write: (folder) => cpSync(join(casesFolder, name), folder, { recursive: true }),
}));

const htmlOf = (body: string) =>
  `<!doctype html><meta charset="utf-8"><script src="/page.js"></script><p id="status"></p>\n${body}`;

function variantsIn(file: string): Case[] {
  return parse(read(file)).flatMap(({ page = '', files = {}, tests }) =>
    tests.map(({ expect: expected = {}, open = true, ...test }: any): Case => {
      const steps = [...(open ? [{ type: 'goto', url: '$HERE/' }] : []), ...test.steps];
      // A step that has to fail needn't wait long to do so.
      if ('failedStep' in expected && !steps[expected.failedStep].steps)
        steps[expected.failedStep] = { timeoutMs: 800, ...steps[expected.failedStep] };
      const all = {
        'index.html': page,
        ...files,
        'case.test.yaml': JSON.stringify({ ...test, steps }),
      };
      return {
        name: test.name,
        expected: { verdict: 'failedStep' in expected ? 'failed' : 'passed', ...expected },
        write(folder, url) {
          mkdirSync(folder);
          for (const [name, content] of Object.entries<string>(all)) {
            const filled = content
              .replaceAll('$HERE', `/${test.name}`)
              .replaceAll('$OTHER', url.replace('127.0.0.1', 'localhost'));
            writeFileSync(join(folder, name), name.endsWith('.html') ? htmlOf(filled) : filled);
          }
        },
      };
    }),
  );
}

const variants = join(import.meta.dirname, 'variants');

export const cases = [
  ...folderCases,
  ...readdirSync(variants).flatMap((file) => variantsIn(join(variants, file))),
];
