import type { ConsoleEntry, Driver } from '@matinee/replay';
import { Listeners } from '../../base/listeners.ts';
import { innerContext } from './internals.ts';
import { reportMark } from './portable/authoring.ts';
import type { Session } from './session.ts';

export const consoleLevels: Record<string, ConsoleEntry['level']> = {
  debug: 'debug',
  info: 'info',
  warning: 'warning',
  error: 'error',
  assert: 'error',
};

/** Listens inside Playwright's server, as its client would keep a handle for each value that is logged. */
export function consoleOf(session: Session): Driver['console'] {
  const entries = new Listeners<ConsoleEntry>();
  void session.forEachUser(({ context }) => {
    innerContext(context).on('console', (message) => {
      if (message.text().startsWith(reportMark)) return;
      const { url, lineNumber } = message.location();
      const source = url === '' ? {} : { url, line: lineNumber + 1 };
      entries.emit({
        level: consoleLevels[message.type()] ?? 'log',
        text: message.text(),
        ...source,
        at: Date.now(),
      });
    });
    context.on('weberror', (webError) => {
      const { stack, message } = webError.error();
      entries.emit({ level: 'exception', text: stack || message, at: Date.now() });
    });
  });
  return { onEntry: entries.add };
}
