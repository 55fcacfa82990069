import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Tracing } from '@matinee/replay';
import pTimeout from 'p-timeout';
import { ignore } from '../../base/errors.ts';
import { innerContext } from './internals.ts';
import type { Session } from './session.ts';
import { limitTrace } from './trace-limit.ts';

const snapshotMs = 2000;

export function tracingOf(session: Session): Tracing {
  return {
    start: () =>
      session.forEachUser(({ context }) => {
        limitTrace(innerContext(context).tracing);
        return context.tracing.start({ snapshots: true });
      }),
    async mark(title) {
      const { context, tab } = session.user;
      await context.tracing.groupEnd();
      await context.tracing.group(title);
      // The probe works outside Playwright, which takes snapshots only around its own calls.
      await pTimeout(tab.page.evaluate('0').catch(ignore), {
        milliseconds: snapshotMs,
        message: false,
      });
    },
    async stop() {
      const folder = await mkdtemp(join(tmpdir(), 'matinee-trace-'));
      try {
        const traces = [];
        for (const { name, context } of session.users.values()) {
          const path = join(folder, `${traces.length}.zip`);
          await context.tracing.stop({ path });
          traces.push({ user: name, zip: await readFile(path) });
        }
        return traces;
      } finally {
        await rm(folder, { recursive: true, force: true });
      }
    },
  };
}
