import { viewportSchema } from '@matinee/steps';
import { type Draft, Unsupported } from './draft.ts';

/** A test has one viewport, so a size can only be set before the test does anything. */
export function setViewport(draft: Draft, width: number, height: number): void {
  const viewport = `${width}x${height}`;
  if (viewport === draft.settings.viewport) return;
  if (!viewportSchema.safeParse(viewport).success) throw new Unsupported('It is not a usable size');
  if (draft.steps.some(({ type }) => type !== 'goto'))
    throw new Unsupported('A test keeps one viewport throughout');
  draft.settings.viewport = viewport;
}
