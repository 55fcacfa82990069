import type { Point } from '@matinee/replay';
import type { LiveDriver } from '../live-driver.ts';
import type { RawInput } from '../protocol/index.ts';

type Pointer = Extract<RawInput, { action: 'pointer' }>;
export type DeviceInput = Exclude<RawInput, { tab: string }>;

const doubleClick = { ms: 400, pixels: 4 };

/** One motion that does what two in a row would, if there is one. */
export function mergeMotions(earlier: RawInput, later: RawInput): RawInput | undefined {
  if (earlier.action === 'pointer' && later.action === 'pointer')
    return earlier.phase === 'move' && later.phase === 'move' ? later : undefined;
  if (earlier.action !== 'wheel' || later.action !== 'wheel') return undefined;
  const [deltaX, deltaY] = (['deltaX', 'deltaY'] as const).map(
    (axis) => (earlier[axis] ?? 0) + (later[axis] ?? 0),
  );
  return { ...later, deltaX, deltaY };
}

/** Sends a viewer's mouse and keyboard on to the browser. */
export class InputDevices {
  private lastPress?: Point & { at: number; count: number; button: Pointer['button'] };

  constructor(private readonly driver: LiveDriver) {}

  /** Something else has happened, so the next press begins a new click. */
  interrupt(): void {
    this.lastPress = undefined;
  }

  send(input: DeviceInput): Promise<void> {
    const { input: device, authoring } = this.driver;
    if (input.action !== 'pointer') this.interrupt();
    switch (input.action) {
      case 'pointer': {
        const options = { button: input.button, count: this.countOf(input), heldMs: input.heldMs };
        return this.holding(input.modifiers, () => device.pointer(input.phase, input, options));
      }
      case 'wheel':
        return device.wheel(input, { x: input.deltaX ?? 0, y: input.deltaY ?? 0 });
      case 'key':
        return this.key(input);
      case 'compose':
        return authoring.compose(input.text);
      case 'text':
      case 'paste':
        return device.insertText(input.text);
    }
  }

  private countOf({ phase, x, y, button, count }: Pointer): number | undefined {
    const last = this.lastPress;
    if (phase !== 'down') return count ?? last?.count;
    const at = performance.now();
    const isAgain =
      last !== undefined &&
      last.button === button &&
      at - last.at < doubleClick.ms &&
      Math.hypot(x - last.x, y - last.y) <= doubleClick.pixels;
    this.lastPress = { x, y, at, button, count: count ?? (isAgain ? (last.count % 3) + 1 : 1) };
    return this.lastPress.count;
  }

  private async key({
    key,
    phase,
    modifiers,
  }: Extract<RawInput, { action: 'key' }>): Promise<void> {
    const { input } = this.driver;
    if (/^(Dead|Process|Unidentified)$/.test(key)) return;
    // The browser is given a US keyboard, which has no key for other characters.
    if (/^[^ -~]$/u.test(key)) return phase === 'up' ? undefined : input.type(key);
    await this.holding(modifiers, () => input.key(key, phase));
  }

  /** Command on a viewer's Mac is Control to a browser on Linux. */
  private async holding(
    modifiers: Pointer['modifiers'] = [],
    act: () => Promise<void>,
  ): Promise<void> {
    const keys = modifiers.map((modifier) => (modifier === 'Meta' ? 'ControlOrMeta' : modifier));
    for (const key of keys) await this.driver.input.key(key, 'down');
    try {
      await act();
    } finally {
      for (const key of keys) await this.driver.input.key(key, 'up');
    }
  }
}
