// A recorded target leaves out a number that changes. In a check, that number may be the point.
import type { NamedElement } from '@matinee/replay';
import type { TargetQuery } from '@matinee/steps';
import type { RunValues } from './recorder/run-values.ts';

/** The element's target, unless that lacks a number which these words for it have. */
export function withNumbersOf(words: string, { target, role, label }: NamedElement): TargetQuery {
  if (!/\d/.test(words) || Object.values(target).includes(words)) return target;
  const { scope, frame } = target;
  return { ...(role && label === words ? { role, name: words } : { text: words }), scope, frame };
}

/** For a check that an element shows. Only the session's own record goes without its numbers. */
export function targetToSee(element: NamedElement, values: RunValues): TargetQuery {
  const { target, label } = element;
  return target.exact === false && !values.areIn(target) ? withNumbersOf(label, element) : target;
}
