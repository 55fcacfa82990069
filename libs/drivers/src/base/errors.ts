import { messageOf } from '@matinee/basics';

/** The document went away, or is about to. It is worth looking again. */
export class Interrupted extends Error {}

/** Gives a fallback in place of an interruption. */
export async function unlessInterrupted<Value, Fallback>(
  work: Promise<Value>,
  fallback: (reason: string) => Fallback,
): Promise<Value | Fallback> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof Interrupted) return fallback(error.message);
    throw error;
  }
}

/** The first line of a message, without the name of its method and its call log. */
export function causeOf(error: unknown): string {
  const [line = ''] = messageOf(error).split('\n');
  return line.replace(/^\w+\.\w+: /, '');
}

export function isDocumentGone(error: unknown): boolean {
  return /context|navigated|closed|detached|no frame|not find object|promise was collected|not attached|not belong to the target/i.test(
    causeOf(error),
  );
}

/** Whether a request ended because the page or the browser no longer wanted it, in any engine's words. */
export const isCancellation = (failure = ''): boolean =>
  /ERR_ABORTED|NS_BINDING_(ABORTED|CANCELLED)|NS_ERROR_ABORT|^Abort|^Shutdown|cancell?ed/i.test(
    failure,
  );

export const ignore = (): undefined => undefined;

/** For `catch`: undoes what was begun, and passes the error on. */
export function rethrowAfter(undo: () => unknown): (error: unknown) => Promise<never> {
  return async (error) => {
    await undo();
    throw error;
  };
}
