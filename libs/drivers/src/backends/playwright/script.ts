import type { Scripting } from '@matinee/replay';
import { scriptExpression, scriptFault } from '../../web/script.ts';
import { watchClipboard } from './clipboard.ts';
import type { Session } from './session.ts';

export function scriptingOf(session: Session): Scripting {
  return {
    evaluate: (script, vars) =>
      session.tab
        .evaluate(scriptExpression(script, vars))
        .catch((error: unknown) => Promise.reject(scriptFault(error))),
    async watchClipboard() {
      await watchClipboard(session);
      return () => session.copied;
    },
  };
}
