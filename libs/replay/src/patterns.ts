import { createContext, Script } from 'node:vm';

const limitMs = 2000;
const sandbox = createContext({});
const search = new Script('pattern.exec(text)');

/** A pattern that backtracks without end would otherwise stop every run in this process. */
export function matchPattern(pattern: RegExp, text: string): RegExpExecArray | null {
  Object.assign(sandbox, { pattern, text });
  try {
    return search.runInContext(sandbox, { timeout: limitMs }) as RegExpExecArray | null;
  } catch {
    throw new Error(`The regular expression ${pattern} takes too long to match`);
  }
}
