import type { Box, Direction, Point } from '@matinee/replay';
import type { Phone } from './phone.ts';
import { middleOf } from './tree.ts';

export interface Stroke {
  from: Point;
  to?: Point;
  /** How long the finger rests where it lands. */
  holdMs?: number;
  moveMs?: number;
  /** How long it rests before it lifts. With a rest, a list doesn't fly on. */
  restMs?: number;
}

export function touch({ automator }: Phone, stroke: Stroke): Promise<void> {
  const { from, to, holdMs = 50, moveMs = 250, restMs = 0 } = stroke;
  const move = ({ x, y }: Point, duration: number): object => ({
    type: 'pointerMove',
    origin: 'viewport',
    x: Math.round(x),
    y: Math.round(y),
    duration,
  });
  const actions = [
    move(from, 0),
    { type: 'pointerDown', button: 0 },
    { type: 'pause', duration: holdMs },
    ...(to ? [move(to, moveMs), { type: 'pause', duration: restMs }] : []),
    { type: 'pointerUp', button: 0 },
  ];
  return automator.performActions([{ type: 'pointer', id: 'finger', actions }]);
}

const ways: Record<Direction, Point> = {
  up: { x: 0, y: -1 },
  down: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
  right: { x: 1, y: 0 },
};

/** It keeps clear of the edges, where a swipe is the system's Back or Home. */
const maxShare = 0.6;

export function strokeAcross(box: Box, direction: Direction, pixels = Infinity): Stroke {
  const [middle, way] = [middleOf(box), ways[direction]];
  const half = Math.min(pixels, (way.x === 0 ? box.height : box.width) * maxShare) / 2;
  const at = (side: number): Point => ({
    x: middle.x + way.x * half * side,
    y: middle.y + way.y * half * side,
  });
  return { from: at(-1), to: at(1) };
}

export function directionOf({ x, y }: Point): Direction {
  if (Math.abs(x) > Math.abs(y)) return x > 0 ? 'right' : 'left';
  return y > 0 ? 'down' : 'up';
}
