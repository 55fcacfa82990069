import { setTimeout as sleep } from 'node:timers/promises';
import type { Driver, UiElement } from '@matinee/replay';
import { actionsOf, focusedField, rowTextOf, viewFor } from './actions.ts';
import { authoringOf } from './authoring.ts';
import { deviceOf } from './device.ts';
import { Gestures } from './gestures.ts';
import { messagesOf } from './messages.ts';
import { whyUnseen } from './occlusion.ts';
import { picturesOf } from './pictures.ts';
import { find } from './query.ts';
import { recognitionOf } from './recognition.ts';
import type { AndroidSession } from './session.ts';
import { is, type Screen } from './tree.ts';
import { elementOf, rowOf } from './views.ts';

/** A device tells of no changes, so the tree is read again after this. */
const lookAgainMs = 100;
/** How long an app gets to answer an action, or to undo it. */
const settleMs = 300;
const maxSettlings = 5;

export function androidDriver(
  session: AndroidSession,
  model: string,
  close: Driver['close'],
): Driver {
  const gestures = new Gestures(session);
  /** Notes the row that it is in, so that an action can tell if its view has since been given to another. */
  function remembered(screen: Screen, element: UiElement): UiElement {
    const view = viewFor(screen, element);
    if (view) session.rows.set(element, rowTextOf(view));
    return element;
  }

  return {
    engine: session.options.engine,
    lost: session.lost.signal,
    close,
    async find(target, options) {
      const screen = await session.screen();
      const finding = find(screen, target, options);
      if (finding.state !== 'found') return finding;
      for (const element of finding.visible) remembered(screen, element);
      const front = screen.views[0]?.package;
      if (finding.visibleTotal > 0 && front !== undefined) {
        session.visited.add((session.workingIn = front));
        return finding;
      }
      // A scope has been found in the front window, and all that it holds was read.
      const isScoped = typeof target !== 'string' && target.scope !== undefined;
      return { ...finding, unseen: isScoped ? undefined : whyUnseen(session, screen) };
    },
    async focused() {
      const screen = await session.screen();
      const view =
        focusedField(screen) ??
        screen.views.findLast((each) => is(each, 'focused')) ??
        screen.views[0];
      return (
        view &&
        remembered(screen, {
          ...elementOf(view),
          value: focusedField(screen) && session.valueOf(view),
        })
      );
    },
    async readBack(element) {
      const screen = await session.screen();
      const view = viewFor(screen, element);
      const isAnotherRow =
        view &&
        rowOf(view) &&
        element.control === 'text' &&
        session.rows.get(element) !== rowTextOf(view);
      if (!view || isAnotherRow) return undefined;
      return remembered(screen, {
        ...elementOf(view),
        ...(element.control === 'text' && { value: session.valueOf(view) }),
      });
    },
    async drawn() {
      let before: Screen | undefined;
      for (let count = 0; count < maxSettlings; count++) {
        const now = await session.screen();
        if (now.source === before?.source) break;
        before = now;
        await sleep(settleMs);
      }
    },
    nextChange: (maxMs) => sleep(Math.min(maxMs, lookAgainMs)),
    actions: actionsOf(session),
    input: gestures,
    ...picturesOf(session, model),
    device: deviceOf(session),
    messages: session.isPersonal ? undefined : messagesOf(session),
    authoring: authoringOf(session, gestures),
    recognition: recognitionOf(session),
    fence: {
      keepTo(origins, onRefusal) {
        session.allowlist = { origins, onRefusal };
        return Promise.resolve();
      },
    },
  };
}
