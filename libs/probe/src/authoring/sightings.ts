import type { TargetQuery } from '@matinee/steps';
import { snapshotOf } from '../recognition/recognition.ts';
import { report } from './report.ts';
import { Namer } from './targets.ts';

/** Names the element of a step, and reports what it is like before the step changes that. */
export function stepTargetOf(element: Element, namer = new Namer()): TargetQuery {
  const target = namer.targetOf(element);
  report({ kind: 'sighted', target, sighting: snapshotOf(element, target) });
  return target;
}
