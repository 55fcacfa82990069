import type { Fingerprint, Traits } from '@matinee/heal';
import type { Driver } from '../driver/driver.ts';
import type { UiElement } from '../driver/element.ts';

/**
 * The neighbour that a match has changed places with, if any. Either the two were reordered, or
 * their labels were swapped, and only what the match does can tell which.
 */
export async function swappedWith(
  { element, others }: Fingerprint,
  found: UiElement,
  { recognition }: Driver,
): Promise<Traits | undefined> {
  const [x = 0, y = 0] = element.box;
  const hasMoved = Math.hypot(found.box.x - x, found.box.y - y) > 2;
  const rivals = others.filter(({ path, label }) => path && label && label !== element.label);
  if (!hasMoved || !element.path || rivals.length === 0) return undefined;
  const paths = rivals.flatMap(({ path }) => path ?? []);
  const left = await recognition?.effects?.labelLeftAt(found, element.path, paths);
  return rivals.find(({ label }) => label === left);
}
