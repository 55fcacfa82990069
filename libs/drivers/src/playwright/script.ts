import { clipboardBinding, clipboardSource } from '@matinee/probe';
import type { Scripting } from '@matinee/replay';
import { scriptExpression, scriptFault, scriptThrew } from '../web/script.ts';
import type { Session } from './session.ts';
import { messageOf } from './world.ts';

export function scriptingOf(session: Session): Scripting {
  return {
    // Straight through the protocol, which needs none of the page's built-ins and no `eval`.
    async evaluate(script, vars) {
      const { tab } = session;
      try {
        const { cdp } = await tab.mainWorld();
        const options = {
          expression: scriptExpression(script, vars),
          awaitPromise: true,
          returnByValue: true,
          userGesture: true,
          allowUnsafeEvalBlockedByCSP: false,
        };
        const { result, exceptionDetails } = await tab.whileStill(
          '',
          cdp.send('Runtime.evaluate', options),
        );
        if (exceptionDetails) throw scriptThrew(messageOf(exceptionDetails));
        return (
          (result.value as unknown) ??
          result.unserializableValue ??
          (result.subtype === 'null' ? null : undefined)
        );
      } catch (error) {
        throw scriptFault(error);
      }
    },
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
