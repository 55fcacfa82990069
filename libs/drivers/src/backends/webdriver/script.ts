import { agentGlobal, clipboardBinding, clipboardSource } from '@matinee/probe';
import type { Scripting } from '@matinee/replay';
import { ignore, Interrupted } from '../../base/errors.ts';
import { scriptExpression, scriptFault, scriptThrew } from '../../web/script.ts';
import { ProbeError } from '../../web/world.ts';
import type { Session } from './session.ts';

const sliceMs = 250;

/** A script may never end, and would keep every other command waiting. So it is awaited in slices. */
const awaitSlice = `function () {
  if (!this.script) return { isGone: true };
  return Promise.race([this.script, new Promise((done) => setTimeout(done, ${sliceMs}))]);
}`;

export function scriptingOf(session: Session): Scripting {
  session.agentChannel.messages.add((message) => {
    if (message.kind === 'binding' && message.name === clipboardBinding)
      session.copied = String(message.text);
  });
  return {
    async evaluate(script, vars) {
      const { top } = session.tab;
      try {
        const start = `(function () { return ${scriptExpression(script, vars)}; }).call(window)`;
        await top.run(`function () { this.script = ${start}.then((value) => ({ value })); }`, []);
        for (;;) {
          const end = (await top.run(awaitSlice, [])) as
            | { value?: unknown; isGone?: true }
            | undefined;
          if (end?.isGone) throw new Interrupted('the page has navigated');
          if (end) return end.value;
        }
      } catch (error) {
        session.lost.signal.throwIfAborted();
        if (error instanceof ProbeError) throw scriptThrew(error.message);
        throw scriptFault(error instanceof Interrupted ? new Error('navigated') : error);
      }
    },
    async watchClipboard() {
      const watch = `if (!('${clipboardBinding}' in window)) { ${agentGlobal}.bind('${clipboardBinding}'); ${clipboardSource} }`;
      session.setUpScript += `;${watch}`;
      await session.tab.top.run(`function () { ${watch} }`, []).catch(ignore);
      return () => session.copied;
    },
  };
}
