import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

async function run(program: string, args: string[], input?: string) {
  const running = promisify(execFile)(program, args, { maxBuffer: 1e8 });
  running.child.stdin.end(input);
  return (await running).stdout;
}

/** Each gives what the program printed, or rejects with its error. */
export const helm = (args: string[], input?: string) => run('helm', args, input);
export const kubectl = (args: string[], input?: string) => run('kubectl', args, input);

export const get = async (...what: string[]) =>
  JSON.parse(await kubectl(['get', ...what, '-o', 'json']));
export const apply = (...items: object[]) =>
  kubectl(['apply', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
