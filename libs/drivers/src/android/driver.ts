import { setTimeout as sleep } from 'node:timers/promises';
import type { Driver, UiElement } from '@matinee/replay';
import { actionsOf, focusedField, rowTextOf, viewFor } from './actions.ts';
import { authoringOf } from './authoring.ts';
import { deviceOf } from './device.ts';
import { Gestures } from './gestures.ts';
import { messagesOf } from './messages.ts';
import { whyUnseen } from './occlusion.ts';
import type { Phone } from './phone.ts';
import { picturesOf } from './pictures.ts';
import { find } from './query.ts';
import { recognitionOf } from './recognition.ts';
import { is, type Screen } from './tree.ts';
import { elementOf, rowOf } from './views.ts';

/** A device tells of no changes, so the tree is read again after this. */
const lookAgainMs = 100;
/** How long an app gets to answer an action, or to undo it. */
const settleMs = 300;
const maxSettlings = 5;

export function androidDriver(phone: Phone, model: string, close: Driver['close']): Driver {
  const gestures = new Gestures(phone);
  /** Notes the row that it is in, so that an action can tell if its view has since been given to another. */
  function remembered(screen: Screen, element: UiElement): UiElement {
    const view = viewFor(screen, element);
    if (view) phone.rows.set(element, rowTextOf(view));
    return element;
  }

  return {
    engine: phone.options.engine,
    lost: phone.lost.signal,
    close,
    async find(target, options) {
      const screen = await phone.screen();
      const finding = find(screen, target, options);
      if (finding.state !== 'found') return finding;
      for (const element of finding.visible) remembered(screen, element);
      const front = screen.views[0]?.package;
      if (finding.visibleTotal > 0 && front !== undefined) {
        phone.visited.add((phone.workingIn = front));
        return finding;
      }
      // A scope has been found in the front window, and all that it holds was read.
      const isScoped = typeof target !== 'string' && target.scope !== undefined;
      return { ...finding, unseen: isScoped ? undefined : whyUnseen(phone, screen) };
    },
    async focused() {
      const screen = await phone.screen();
      const view =
        focusedField(screen) ??
        screen.views.findLast((each) => is(each, 'focused')) ??
        screen.views[0];
      return (
        view &&
        remembered(screen, {
          ...elementOf(view),
          value: focusedField(screen) && phone.valueOf(view),
        })
      );
    },
    async readBack(element) {
      const screen = await phone.screen();
      const view = viewFor(screen, element);
      const isAnotherRow =
        view &&
        rowOf(view) &&
        element.control === 'text' &&
        phone.rows.get(element) !== rowTextOf(view);
      if (!view || isAnotherRow) return undefined;
      return remembered(screen, {
        ...elementOf(view),
        ...(element.control === 'text' && { value: phone.valueOf(view) }),
      });
    },
    async drawn() {
      let before: Screen | undefined;
      for (let count = 0; count < maxSettlings; count++) {
        const now = await phone.screen();
        if (now.source === before?.source) break;
        before = now;
        await sleep(settleMs);
      }
    },
    nextChange: (maxMs) => sleep(Math.min(maxMs, lookAgainMs)),
    actions: actionsOf(phone),
    input: gestures,
    ...picturesOf(phone, model),
    device: deviceOf(phone),
    messages: phone.isPersonal ? undefined : messagesOf(phone),
    authoring: authoringOf(phone, gestures),
    recognition: recognitionOf(phone),
    fence: {
      keepTo(origins, onRefusal) {
        phone.allowlist = { origins, onRefusal };
        return Promise.resolve();
      },
    },
  };
}
