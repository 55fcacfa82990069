import { escapeTemplate, InvalidInput, type Step, type StepOf, validate } from '@matinee/steps';
import { Draft, type Imported, Unsupported } from '../draft.ts';
import { Passwords } from '../passwords.ts';
import { literalPattern } from '../patterns.ts';
import { setViewport } from '../viewport.ts';
import { type Recorded, recordedSchema, recordingSchema } from './schema.ts';
import { cluesOf, targetOf } from './targets.ts';
import { waitForElement } from './waits.ts';

const modifierKeys = ['Alt', 'Control', 'Meta', 'Shift'] as const;
const buttons = new Map<string, StepOf<'click'>['button']>([
  ['primary', undefined],
  ['auxiliary', 'middle'],
  ['secondary', 'right'],
]);
const selectField = /(^|[ >/])select(?![\w -])[^ >/\n]*$/m;
const surface = /(^|[ >/#.-])(canvas|svg|html|body|map|slider|range)(?![\w ])[^ >/\n]*$/im;

function required<Value>(value: Value | undefined, field: string): Value {
  if (value === undefined) throw new Unsupported(`It has no "${field}"`);
  return value;
}

/** Reads a recording's steps in order, and keeps what one leaves for the next. */
class Reader {
  private readonly held = new Set<string>();
  private tab = 'main';
  private readonly addresses = new Map<string, string>();

  constructor(private readonly draft: Draft) {}

  read(step: Recorded): void {
    const { draft } = this;
    this.enterTab(step.target ?? 'main');
    const timeoutMs = step.timeout || undefined;
    draft.add(...this.stepsFor(step).map((made) => ({ ...made, timeoutMs })));
    if (step.type === 'navigate' && step.url) this.addresses.set(this.tab, step.url);
    for (const { url } of step.assertedEvents ?? []) {
      if (url) this.addresses.set(this.tab, url);
      if (step.type === 'navigate') continue;
      if (!url || step.frame?.length)
        draft.review('No step checks just that it navigates. Assert what the next page shows');
      else draft.add(arrivalAt(url));
    }
  }

  private enterTab(tab: string): void {
    if (tab === this.tab) return;
    const wasClosed = this.draft.steps.at(-1)?.type === 'closeTab';
    this.tab = tab;
    if (wasClosed && tab === 'main') return;
    const address = URL.parse(this.addresses.get(tab) ?? tab);
    if (!address) throw new Unsupported('The address of its tab is not known. Use switchTab');
    const { host, pathname } = address;
    this.draft.add({ type: 'switchTab', url: pathname === '/' ? `${host}/` : pathname });
  }

  private stepsFor(step: Recorded): Step[] {
    switch (step.type) {
      case 'navigate':
        return [{ type: 'goto', url: escapeTemplate(required(step.url, 'url')) }];
      case 'setViewport':
        setViewport(this.draft, required(step.width, 'width'), required(step.height, 'height'));
        if (step.isMobile || step.hasTouch) this.draft.note('A touch device is not emulated');
        return [];
      case 'click':
      case 'doubleClick':
        return [this.click(step)];
      case 'hover':
        return [{ type: 'hover', target: targetOf(step) }];
      case 'change':
        return [this.change(step)];
      case 'keyDown':
        return this.keyDown(required(step.key, 'key'));
      case 'keyUp':
        this.held.delete(required(step.key, 'key'));
        return [];
      case 'scroll':
        return scroll(step);
      case 'close':
        return [{ type: 'closeTab' }];
      case 'waitForElement':
        return waitForElement(step);
      case 'waitForExpression': {
        if (step.frame?.length) throw new Unsupported("A script can't run in a frame");
        const expression = required(step.expression, 'expression').trim().replace(/;$/, '');
        const end = expression.includes('//') ? '\n' : '';
        return [
          { type: 'assertScript', script: `Promise.resolve(${expression}${end}).then(Boolean)` },
        ];
      }
      default:
        throw new Unsupported('No step does this');
    }
  }

  private click(step: Recorded): Step {
    const { button = 'primary', offsetX = 0, offsetY = 0 } = step;
    if (!buttons.has(button)) throw new Unsupported(`No step presses the ${button} button`);
    const modifiers = modifierKeys.filter((key) => this.held.has(key));
    // Elsewhere the offset is only where the hand happened to be.
    const isAimed = surface.test(cluesOf(step));
    return {
      type: 'click',
      target: targetOf(step),
      position: isAimed ? { x: Math.round(offsetX), y: Math.round(offsetY) } : undefined,
      button: buttons.get(button),
      count: step.type === 'doubleClick' ? 2 : undefined,
      modifiers: modifiers.length > 0 ? modifiers : undefined,
    };
  }

  private change(step: Recorded): Step {
    const clues = cluesOf(step);
    const value = this.draft.typed(escapeTemplate(required(step.value, 'value')), clues);
    if (value.startsWith('C:\\fakepath\\'))
      throw new Unsupported('A recording holds no files. Use upload');
    // Selectors seldom show the tag, so `fill` also takes a list.
    return { type: selectField.test(clues) ? 'select' : 'fill', target: targetOf(step), value };
  }

  private keyDown(key: string): Step[] {
    if (!modifierKeys.some((modifier) => modifier === key))
      return [{ type: 'press', key: [...this.held, key === ' ' ? 'Space' : key].join('+') }];
    this.held.add(key);
    return [];
  }
}

/** A query often differs from one visit to the next, so it is not compared. */
function arrivalAt(url: string): Step {
  const address = URL.parse(url);
  return address?.search
    ? { type: 'assertURL', matches: `^[^/]*//[^/]*${literalPattern(address.pathname)}\\?` }
    : { type: 'assertURL', value: escapeTemplate(url), exact: true };
}

function scroll(step: Recorded): Step[] {
  const { x = 0, y = 0 } = step;
  if (step.selectors) {
    if (x !== 0) throw new Unsupported('No step scrolls an element to a place across. Use scroll');
    const target = targetOf(step);
    return [
      { type: 'scroll', target, to: 'top' },
      { type: 'scroll', target, by: { y } },
    ];
  }
  if (step.frame?.length) throw new Unsupported("A script can't run in a frame");
  return [{ type: 'evaluate', script: `scrollTo(${x}, ${y})` }];
}

function fieldsOf(step: object): Recorded {
  try {
    return validate(recordedSchema, step);
  } catch (error) {
    throw error instanceof InvalidInput ? new Unsupported(error.message) : error;
  }
}

/** A recording from the Recorder panel of Chrome's developer tools. */
export function importRecording(file: unknown): Imported {
  const { title, timeout, steps } = validate(recordingSchema, file);
  const passwords = new Passwords();
  const draft = new Draft(title, passwords);
  draft.settings.timeoutMs = timeout || undefined;
  const reader = new Reader(draft);
  for (const [index, step] of steps.entries()) {
    const { type, ...fields } = step;
    const place = { where: `step ${index + 1}`, what: `${type} ${JSON.stringify(fields)}` };
    draft.read(place, () => {
      const recorded = fieldsOf(step);
      // A password must be known as one even if its step is left out.
      passwords.referenceFor(escapeTemplate(recorded.value ?? ''), cluesOf(recorded));
      reader.read(recorded);
    });
  }
  draft.relate();
  return draft.finish();
}
