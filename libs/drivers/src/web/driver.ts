import type { Driver } from '@matinee/replay';
import { actionsOf } from './actions.ts';
import { codeEditorsOf } from './code-editors.ts';
import { find, focused, nextChange, readBack } from './finding.ts';
import { rawInput } from './input.ts';
import { recognitionOf } from './recognition.ts';
import type { WebSession } from './session.ts';
import { drawn, workOf } from './work.ts';

const screenshotMs = 5000;

/** All of a driver that needs only the probe and real input. An engine adds its own facets. */
export function webDriverParts(session: WebSession): Omit<Driver, 'engine' | 'close'> {
  return {
    lost: session.lost.signal,
    users: { switchTo: (user, storageState) => session.switchUser(user, storageState) },
    find: (target, options) => find(session.tab, target, options),
    focused: () => focused(session.tab),
    readBack: (element) => readBack(session.tab, element),
    drawn: (element) => drawn(session.tab, element),
    work: workOf(session),
    nextChange: (maxMs) => nextChange(session, maxMs),
    actions: actionsOf(session),
    codeEditors: codeEditorsOf(session),
    input: rawInput(session),
    screenshot: ({ format = 'png', fullPage } = {}) =>
      session.tab.screenshot({ format, fullPage, timeoutMs: screenshotMs }),
    recognition: recognitionOf(session),
  };
}
