import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

async function run(program: string, args: string[], input?: string, options = {}) {
  const running = promisify(execFile)(program, args, { maxBuffer: 1e8, ...options });
  running.child.stdin.end(input);
  return (await running).stdout;
}

/** Each gives what the program printed, or rejects with its error. */
export const helm = (args: string[], input?: string) => run('helm', args, input);
export const kubectl = (args: string[], input?: string) => run('kubectl', args, input);

/** Runs the lines of a page's first shell example that has `words` in it, from that line on. */
export function followDocs(page: string, words: string, cwd: string, env = {}) {
  const example = readFileSync(join('docs', page), 'utf8')
    .split('```')
    .find((part) => part.startsWith('sh\n') && part.includes(words))!;
  const lines = example.slice(example.lastIndexOf('\n', example.indexOf(words)));
  return run('bash', ['-ec', lines], '', { cwd, env: { ...process.env, ...env } });
}

export const get = async (...what: string[]) =>
  JSON.parse(await kubectl(['get', ...what, '-o', 'json']));
export const apply = (...items: object[]) =>
  kubectl(['apply', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
