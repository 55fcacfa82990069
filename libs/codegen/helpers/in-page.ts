import { NotYet } from '../../replay/src/patience.ts';
import { pageTools } from './page/tools.ts';
import { pTimeout } from './stand-ins/patience.ts';

export type Tools = ReturnType<typeof pageTools>;

/** Gives a function for `evaluate` the tools, without leaving anything in the page. */
export function withTools<Subject, Given, Result>(
  work: (tools: Tools, subject: Subject, given: Given) => Result,
): (subject: Subject, given?: Given) => Result {
  const body = `return (${String(work)})((${String(pageTools)})(), subject, given)`;
  // oxlint-disable-next-line typescript/no-implied-eval
  return new Function('subject', 'given', body) as (subject: Subject, given?: Given) => Result;
}

/** A page that is hung, or between two documents, gives no answer. */
export function answerTo<Value>(call: Promise<Value>, maxMs = 5000): Promise<Value | NotYet> {
  const fallback = (): NotYet => new NotYet("the page doesn't respond");
  return pTimeout(call, { milliseconds: maxMs, fallback }).catch(
    (error: unknown) => new NotYet(String(error).split('\n', 1).join('')),
  );
}

/** The same where no answer means that the page has moved on. */
export async function unlessGone<Value>(
  call: Promise<Value>,
  maxMs?: number,
): Promise<Value | undefined> {
  const answer = await answerTo(call, maxMs);
  return answer instanceof NotYet ? undefined : answer;
}
