import { escapeTemplate, type TargetQuery } from '@matinee/steps';
import { Unsupported } from '../draft.ts';
import { cssTarget, firstMatch, frameAt, rank } from '../selectors.ts';
import type { Recorded } from './schema.ts';

// Chrome's own names, which ARIA either lacks or gives to far more elements.
const chromeRoles = /^(generic|image|none)$|[A-Z]/;

function partOf(selector: string, type?: string): TargetQuery | undefined {
  const [, engine, body = ''] =
    /^(?:(aria|xpath|pierce|text)\/)?(.*)$/s.exec(escapeTemplate(selector)) ?? [];
  if (body === '') return undefined;
  if (engine === 'xpath') return { css: `xpath=${body}` };
  if (engine === 'text') return type === 'change' ? undefined : { text: body, exact: false };
  if (engine !== 'aria') return cssTarget(body);
  const [, name = body, role] = /^(.*)\[role="(\w+)"\]$/s.exec(body) ?? [];
  if (role !== undefined) return name === '' || chromeRoles.test(role) ? undefined : { role, name };
  // A name with no role could come from anywhere, so this is a guess.
  return type === 'change' ? { label: name } : { text: name };
}

/** Each part of a selector is looked for inside the one before it. */
function chainOf(parts: string[], type?: string): TargetQuery | undefined {
  let target: TargetQuery | undefined;
  for (const selector of parts) {
    const part = partOf(selector, type);
    if (!part) return undefined;
    target = { ...part, scope: target && firstMatch(target) };
  }
  return target;
}

/** The selectors of a step, one to a line, which say what kind of element it has. */
export const cluesOf = ({ selectors = [] }: Recorded): string =>
  selectors
    .map((parts) =>
      [parts]
        .flat()
        .at(-1)
        ?.replace(/^(aria|pierce|xpath|text)\//, ''),
    )
    .join('\n');

/** The best of a step's selectors, for all that it matches. */
export function matchesOf(step: Recorded, { mayBeAbsent = false } = {}): TargetQuery {
  const isGuess = (part: string): boolean => /^aria\/(?!.*\[role=)/s.test(part);
  // A guess comes last, and never where a wrong one would look like absence.
  const order = (parts: string[], target: TargetQuery): number =>
    rank(target) + (parts.some(isGuess) ? 10 : 0);
  const [best] = (step.selectors ?? [])
    .map((selector) => [selector].flat())
    .filter((parts) => !mayBeAbsent || !parts.some(isGuess))
    .flatMap((parts) => {
      const target = chainOf(parts, step.type);
      return target ? { target, order: order(parts, target) } : [];
    })
    .toSorted((a, b) => a.order - b.order);
  if (!best) throw new Unsupported('None of its selectors has an equivalent');
  const frame = step.frame?.reduce<TargetQuery | undefined>(
    (parent, index) => frameAt(index, parent),
    undefined,
  );
  return { ...best.target, frame };
}

export const targetOf = (step: Recorded): TargetQuery => firstMatch(matchesOf(step));
