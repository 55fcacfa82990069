import { setTimeout as sleep } from 'node:timers/promises';
import type { Point } from '@matinee/replay';
import type { Mouse, Press } from '../../web/devices.ts';

const buttons = { left: 0, middle: 1, right: 2 };
/** WebDriver counts clicks by their time and place, as a desktop does. */
const doubleClick = { ms: 520, px: 8 };

interface MousePort {
  size: () => { width: number; height: number };
  perform: (type: 'pointer' | 'wheel', actions: object[]) => Promise<void>;
}

export function mouseOf({ size, perform }: MousePort): Mouse {
  let at: Point = { x: 0, y: 0 };
  let pressed: (Point & { time: number }) | undefined;

  function moveTo(x: number, y: number): object {
    const within = (value: number, limit: number): number =>
      Math.max(0, Math.min(Math.floor(value), limit - 1));
    at = { x: within(x, size().width), y: within(y, size().height) };
    return { type: 'pointerMove', duration: 0, ...at };
  }

  const turn = (type: string, { button = 'left' }: Press): object => ({
    type,
    button: buttons[button],
  });

  async function press(actions: object[], isFirst: boolean): Promise<void> {
    const isNear = pressed && Math.hypot(pressed.x - at.x, pressed.y - at.y) <= doubleClick.px;
    if (pressed && isNear && isFirst)
      await sleep(Math.max(0, pressed.time + doubleClick.ms - performance.now()));
    await perform('pointer', actions);
    pressed = { ...at, time: performance.now() };
  }

  return {
    move(x, y, { steps = 1 } = {}) {
      const from = at;
      const moves = Array.from({ length: steps }, (_, index) => {
        const share = (index + 1) / steps;
        return moveTo(from.x + (x - from.x) * share, from.y + (y - from.y) * share);
      });
      return perform('pointer', moves);
    },
    down: (how = {}) => press([turn('pointerDown', how)], (how.clickCount ?? 1) === 1),
    up: (how = {}) => perform('pointer', [turn('pointerUp', how)]),
    click(x, y, how = {}) {
      const clicks = Array.from({ length: how.clickCount ?? 1 }, () => [
        turn('pointerDown', how),
        turn('pointerUp', how),
      ]);
      return press([moveTo(x, y), ...clicks.flat()], true);
    },
    wheel: (x, y) =>
      perform('wheel', [{ type: 'scroll', ...at, deltaX: Math.round(x), deltaY: Math.round(y) }]),
  };
}
