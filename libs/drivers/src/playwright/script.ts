import { clipboardBinding, clipboardSource } from '@matinee/probe';
import { AppFault, type Scripting } from '@matinee/replay';
import { causeOf, isDocumentGone } from './errors.ts';
import type { Session } from './session.ts';
import { messageOf } from './world.ts';

export function scriptingOf(session: Session): Scripting {
  return {
    // Straight through the protocol, which needs none of the page's built-ins and no `eval`.
    async evaluate(script, vars) {
      const { tab } = session;
      try {
        const { cdp } = await tab.mainWorld();
        const expression = `(async (vars) => (${script.replace(/[\s;]+$/, '')}\n))(${JSON.stringify(vars)})`;
        const options = {
          expression,
          awaitPromise: true,
          returnByValue: true,
          userGesture: true,
          allowUnsafeEvalBlockedByCSP: false,
        };
        const { result, exceptionDetails } = await tab.whileStill(
          '',
          cdp.send('Runtime.evaluate', options),
        );
        if (exceptionDetails) throw new AppFault(`The script threw ${messageOf(exceptionDetails)}`);
        return (
          (result.value as unknown) ??
          result.unserializableValue ??
          (result.subtype === 'null' ? null : undefined)
        );
      } catch (error) {
        if (error instanceof AppFault) throw error;
        throw new AppFault(
          isDocumentGone(error)
            ? 'The page went away while the script ran'
            : `The script's result can't be read: ${causeOf(error)}`,
        );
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
