import type { Point } from '@matinee/replay/element';
import { clickableOf, controlOf, isEnabled, isNativeField, kindOf } from '../controls.ts';
import { focus as focusField, setValueAnew } from '../fields.ts';
import { isOutOfSight, reaches } from '../hit-target.ts';
import { begin, guardPointer } from '../input-guard.ts';
import { type AimRequest, type Blocked, type Probe, transparent } from '../protocol.ts';
import { elementOf, isStillTheMatch, matchesNow, replaced } from '../refs.ts';
import { preview } from '../text.ts';
import { nextFrame } from '../time.ts';
import { activeElement, isWithin, lineOf } from '../tree.ts';
import { lacks } from './lacks.ts';
import { relay } from './polyfills.ts';
import { outOfReach, type ScriptedClick, type Typing } from './protocol.ts';
import { revealsOnHover, overlayOver } from './styles.ts';

function coverOver(element: Element): Element | undefined {
  const modal = [...document.querySelectorAll('dialog[open]')].findLast(
    (dialog) => !relay(dialog, { method: 'isModal' }),
  );
  return modal && !isWithin(element, modal) ? modal : overlayOver(element);
}

/** What keeps input from an element, as far as that shows without a layout. */
export function barrierTo(element: Element): Blocked | undefined {
  const cover = coverOver(element);
  if (cover) return { obstacle: `it is covered by ${preview(cover)}` };
  const inert = lineOf(element).find((part) => part.hasAttribute('inert'));
  return inert && { obstacle: `${preview(inert)} is inert` };
}

let aimed: Element | undefined;

function pointOn(element: Element): Point | undefined {
  const { x, y } = element.getBoundingClientRect();
  const point = { x: x + 1, y: y + 1 };
  return window === top && document.elementFromPoint(point.x, point.y) === element
    ? point
    : undefined;
}

/** What has come in front of it meanwhile takes the rest of a click. */
export function aimedPoint(): Point | undefined {
  return aimed?.isConnected ? pointOn(coverOver(aimed) ?? aimed) : undefined;
}

export async function aim(
  ref: string,
  { position, purpose }: AimRequest,
): Promise<Point | Blocked> {
  if (position || purpose === 'grab' || purpose === 'drop') lacks('layout');
  const isGivenUp = begin();
  const element = elementOf(ref);
  if (!element) return replaced;
  if (purpose === 'hover' && revealsOnHover(element)) lacks('hover styles');
  await nextFrame();
  if (isGivenUp() || !isStillTheMatch(ref, element)) return replaced;
  const barrier = barrierTo(element);
  if (barrier) return barrier;
  if (
    getComputedStyle(clickableOf(element)).pointerEvents === 'none' &&
    kindOf(element) !== 'toggle'
  )
    return { obstacle: "the pointer can't reach it" };
  if (purpose !== 'hover' && !isEnabled(element)) return { obstacle: 'it is disabled' };
  if (purpose !== 'hover' && isOutOfSight(element) && !revealsOnHover(element)) return transparent;

  aimed = element;
  const point = pointOn(element);
  if (!point) return { obstacle: outOfReach };
  if (purpose === 'hover') return point;
  guardPointer({
    reaches: (other) => reaches(other, element) && !barrierTo(element),
    hasMoved: () => purpose !== 'clicks' && element.checkVisibility() && !coverOver(element),
    isSpoilt: () =>
      purpose !== 'clicks' &&
      (element.isConnected ? !isEnabled(element) : matchesNow(ref)?.length === 1),
    hidePress: purpose === 'resume',
  });
  return point;
}

export function pressFromScript(ref: string, click: ScriptedClick | null): Blocked | undefined {
  const element = elementOf(ref);
  if (!element) return replaced;
  const { button = 'left', count = 1, modifiers = [] } = click ?? {};
  const holds = (key: RegExp): boolean => modifiers.some((name) => key.test(name));
  const send = (type: string, detail = 0, target = element): boolean =>
    relay(target, {
      kind: type.startsWith('pointer') ? 'PointerEvent' : 'MouseEvent',
      type,
      init: {
        bubbles: !type.endsWith('enter'),
        cancelable: true,
        composed: true,
        detail,
        button: ['left', 'middle', 'right'].indexOf(button),
        pointerType: 'mouse',
        isPrimary: true,
        altKey: holds(/^Alt/),
        ctrlKey: holds(/^Control/),
        metaKey: holds(/^Meta/),
        shiftKey: holds(/^Shift/),
      },
    });
  for (const device of ['pointer', 'mouse']) {
    send(`${device}over`);
    for (const part of lineOf(element).toReversed()) send(`${device}enter`, 0, part);
    send(`${device}move`);
  }
  if (!click) return undefined;
  for (let press = 1; press <= count; press++) {
    send('pointerdown');
    const taker = lineOf(element).find((part) =>
      part.matches('a[href], button, input, select, textarea, [tabindex]'),
    );
    if (send('mousedown', press))
      ((taker ?? activeElement()) as HTMLElement | null)?.[taker ? 'focus' : 'blur']();
    if (button === 'right') send('contextmenu');
    send('pointerup');
    send('mouseup', press);
    send(button === 'left' ? 'click' : 'auxclick', press);
    if (press === 2 && button === 'left') send('dblclick', press);
  }
  return undefined;
}

function refuseEditors(field: Element | null): void {
  if (field && kindOf(field) === 'text' && !isNativeField(field)) lacks('rich text');
}

export const focus: Probe['focus'] = async (ref, purpose) => {
  const element = elementOf(ref);
  if (!element) return replaced;
  refuseEditors(controlOf(element));
  const field = await focusField(ref, purpose, barrierTo);
  const control = controlOf(element);
  if (purpose === 'append' && isNativeField(control)) setValueAnew(control);
  return field;
};

export function typingInto(): Typing {
  const field = activeElement();
  refuseEditors(field);
  if (field && field.getRootNode() !== document) return 'script';
  // The engine empties a number field whenever its text is no number, as `1.` and `-` are not.
  return field?.matches('input[type=number]') ? 'whole' : 'keys';
}

export function keyFromScript(type: 'keydown' | 'keyup', described: { key: string }): boolean {
  const field = activeElement();
  const { key } = described;
  if (!field) return false;
  // What any other key does is up to the engine.
  if (!/^(.|Enter|Escape|Control|Shift|Alt|Meta)$/su.test(key))
    lacks('editing keys in a shadow root');
  const init = { ...described, bubbles: true, cancelable: true, composed: true };
  if (!relay(field, { kind: 'KeyboardEvent', type, init })) return false;
  if (type === 'keyup' || key !== 'Enter') return true;
  if (field instanceof HTMLInputElement && field.form)
    relay(field.form, { method: 'requestSubmit' });
  else if (field.matches('button, a[href]'))
    relay(field, { kind: 'MouseEvent', type: 'click', init });
  return field instanceof HTMLTextAreaElement;
}
