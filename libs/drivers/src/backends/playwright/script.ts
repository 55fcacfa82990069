import { clipboardBinding, clipboardSource } from '@matinee/probe';
import type { Scripting } from '@matinee/replay';
import { scriptExpression, scriptFault } from '../../web/script.ts';
import type { Session } from './session.ts';

export function scriptingOf(session: Session): Scripting {
  return {
    evaluate: (script, vars) =>
      session.tab
        .evaluate(scriptExpression(script, vars))
        .catch((error: unknown) => Promise.reject(scriptFault(error))),
    async watchClipboard() {
      await session.forEachUser(async ({ context }) => {
        await context.exposeFunction(
          clipboardBinding,
          (text: unknown) => void (session.copied = String(text)),
        );
        await context.addInitScript(clipboardSource);
      });
      return () => session.copied;
    },
  };
}
