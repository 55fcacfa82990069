// Carries a viewer's mouse and keyboard over to a device, and reports each gesture as its step.
import type { Act, Gesture, Point, RawInput } from '@matinee/replay';
import type { Step, TargetQuery } from '@matinee/steps';
import { focusedField, scroll } from './actions.ts';
import { secretNameOf, viewAt } from './inspector.ts';
import { pressKey, putKeyboardAway, setFocusedText } from './keys.ts';
import { namingOf } from './naming.ts';
import type { Phone } from './phone.ts';
import { snapshotOf } from './recognition.ts';
import { directionOf, touch } from './touch.ts';
import { is, lineOf, type Screen, type View } from './tree.ts';
import { controlOf, originOf, refOf, rowOf } from './views.ts';

const longPressMs = 600;
/** A share of the screen's width, within which a finger hasn't moved. */
const slop = 0.03;
const modifiers = /^(Shift|Control|ControlOrMeta|Alt|Meta|CapsLock)$/;

export class Gestures implements RawInput {
  report: (gesture: Gesture) => void = () => {};
  private down?: { at: Point; since: number };

  constructor(private readonly phone: Phone) {}

  /** A device takes a gesture whole, so nothing is sent until the button comes up. */
  readonly pointer: RawInput['pointer'] = async (phase, to, options) => {
    if (phase === 'down') this.down = { at: to, since: performance.now() };
    if (phase !== 'up' || !this.down) return;
    const { at: from, since } = this.down;
    const heldMs = options?.heldMs ?? Math.round(performance.now() - since);
    this.down = undefined;
    // A touch on the keyboard would type, and be recorded as a tap on what lies under it.
    await putKeyboardAway(this.phone);
    const screen = await this.phone.screen({ evenIfStopped: true });
    const by = { x: to.x - from.x, y: to.y - from.y };
    const isSwipe = Math.hypot(by.x, by.y) > screen.box.width * slop;
    const act = isSwipe ? this.swipeAt(screen, from, by) : this.tapAt(screen, from, heldMs);
    await touch(
      this.phone,
      isSwipe ? { from, to } : { from, holdMs: heldMs >= longPressMs ? 1000 : undefined },
    );
    if (act) this.report({ kind: 'act', act });
  };

  readonly wheel: RawInput['wheel'] = async (at, by) => {
    const move = { x: by.x * 3, y: by.y * 3 };
    const { moved } = {
      moved: false,
      ...(await scroll(this.phone, (screen) => viewAt(screen, at), move)),
    };
    if (moved) this.report({ kind: 'act', act: { step: { type: 'scroll', by: move } } });
  };

  readonly key: RawInput['key'] = async (key, phase) => {
    if (phase === 'up' || modifiers.test(key)) return;
    const field = /^(.|Backspace)$/u.test(key) && focusedField(await this.phone.rawScreen());
    if (field)
      return this.edit((text) =>
        key === 'Backspace' ? Array.from(text).slice(0, -1).join('') : text + key,
      );
    await pressKey(this.phone, key);
    this.report({ kind: 'act', act: { step: { type: 'press', key } } });
  };

  readonly type = (added: string): Promise<void> => this.edit((text) => text + added);
  readonly insertText = this.type;

  private async edit(change: (text: string) => string): Promise<void> {
    const { phone } = this;
    // The viewer has a keyboard, and needs to see what the device's one covers.
    await putKeyboardAway(phone);
    const screen = await phone.rawScreen();
    const field = focusedField(screen);
    if (!field) throw new Error('No field has the focus. Tap one first');
    const value = change(phone.valueOf(field));
    await setFocusedText(phone, value);
    phone.filled.set(refOf(field), value);
    const name = secretNameOf(field);
    const step: Step = {
      type: 'fill',
      target: this.targetOf(screen, field),
      value: phone.hideCodes(value),
    };
    const secret = name && value ? { name, origin: originOf(field) } : undefined;
    this.report({ kind: 'act', act: { step, subject: refOf(field), secret } });
  }

  private targetOf(screen: Screen, view: View): TargetQuery {
    const { target } = namingOf(screen, view);
    this.report({ kind: 'sighted', target, sighting: snapshotOf(screen, view, target) });
    return target;
  }

  private tapAt(screen: Screen, point: Point, heldMs: number): Act | undefined {
    const view = viewAt(screen, point);
    if (!view) return undefined;
    const named = this.targetOf(screen, view);
    const target = named.point
      ? { point: { x: Math.round(point.x), y: Math.round(point.y) } }
      : named;
    const control = controlOf(view);
    if (heldMs >= longPressMs) return { step: { type: 'longPress', target } };
    const isRadioAgain = view.className.includes('Radio') && is(view, 'checked');
    if (control === 'toggle' && !isRadioAgain)
      return { step: { type: is(view, 'checked') ? 'uncheck' : 'check', target } };
    return {
      step: { type: 'click', target },
      subject: refOf(view),
      leadIn: control === 'text' ? 'subject' : undefined,
    };
  }

  /** Sideways in a list, it is the row that is swiped. */
  private swipeAt(screen: Screen, point: Point, by: Point): Act {
    const direction = directionOf(by);
    const hit = viewAt(screen, point);
    const row = hit && /left|right/.test(direction) ? rowOf(hit) : undefined;
    const view = row ?? (hit && lineOf(hit).find((part) => is(part, 'scrollable')));
    const naming = view && namingOf(screen, view);
    return {
      step: {
        type: 'swipe',
        direction,
        target: naming?.uniqueness === 'none' ? undefined : naming?.target,
      },
    };
  }
}
