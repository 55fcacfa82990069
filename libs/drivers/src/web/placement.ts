import type { FramePlacement } from '@matinee/probe';
import type { Box } from '@matinee/replay';

export const topPlacement: FramePlacement = { x: 0, y: 0, scale: 1 };

/** Where a frame lies in the tab, given where the document around it does. */
export function placementInTab(
  inner: FramePlacement,
  { x, y, scale }: FramePlacement,
): FramePlacement {
  return { x: x + inner.x * scale, y: y + inner.y * scale, scale: scale * inner.scale };
}

export function boxInTab(box: Box, frame: FramePlacement): Box {
  const { x, y, scale } = placementInTab({ ...box, scale: 1 }, frame);
  return { x, y, width: box.width * scale, height: box.height * scale };
}
