import { collapse } from '@matinee/basics';
import type { ElementSnapshot } from '@matinee/heal';
import type { HealCandidates, Naming } from '@matinee/replay/recognition';
import type { Target, TargetQuery } from '@matinee/steps';
import { isElementVisible } from 'ivya/utils';
import { kindQueries, markupQueries, meaningfulQueries } from '../authoring/queries.ts';
import { isWidget } from '../authoring/subjects.ts';
import { targetOf } from '../authoring/targets.ts';
import { kindOf, labelsOf } from '../controls.ts';
import { resolve } from '../query.ts';
import { withReadCache } from '../read-cache.ts';
import { elementOf, refOf } from '../refs.ts';
import { descendantsOf } from '../tree.ts';
import { controlAround, TraitReader } from './traits.ts';

const maxCandidates = 4000;
const maxOthers = 12;
const maxAlternates = 3;
const controls = 'a, button, input, select, textarea, summary, [role], [contenteditable]';

const scopeOf = (target: Target): Target | undefined =>
  typeof target === 'string' ? undefined : target.scope;

function onlyMatch(target: Target): Element | undefined {
  try {
    const found = resolve(target);
    return 'lost' in found || found.picked.length !== 1 ? undefined : found.picked[0];
  } catch {
    // An alternate comes from a file, which anyone may have edited.
    return undefined;
  }
}

function finds(target: Target, element: Element): boolean {
  const match = onlyMatch(target);
  return match !== undefined && controlAround(match) === element;
}

function containerOf(target: Target): Element | undefined {
  const scope = scopeOf(target);
  return scope === undefined ? document.documentElement : onlyMatch(scope);
}

const shows = (element: Element): boolean =>
  isElementVisible(element) || (kindOf(element) === 'toggle' && labelsOf(element).length > 0);

/** A quick guess at which elements could be mistaken for this one, before any is read in full. */
function lookAlikes(element: Element, container: Element): Element[] {
  const wordsOf = (part: Element): string[] =>
    collapse(
      `${part.ariaLabel ?? ''} ${labelsOf(part)[0]?.textContent ?? ''} ${part.textContent.slice(0, 100)}`,
    )
      .toLowerCase()
      .split(' ');
  const words = wordsOf(element);
  const { x, y } = element.getBoundingClientRect();
  const isControl = element.matches(controls);
  const ranked: { other: Element; likeness: number }[] = [];
  for (const other of descendantsOf(container)) {
    if (ranked.length >= maxCandidates) break;
    const isLike = isControl ? other.matches(controls) : other.localName === element.localName;
    if (!isLike || other.contains(element) || element.contains(other)) continue;
    const box = other.getBoundingClientRect();
    if (box.width === 0) continue;
    const own = wordsOf(other);
    const likeness =
      (4 * own.filter((word) => words.includes(word)).length) / (own.length + words.length) +
      Number(other.localName === element.localName) / 2 +
      Number(other.getAttribute('class') === element.getAttribute('class')) / 2 +
      1 / (1 + Math.hypot(box.x - x, box.y - y) / 150);
    ranked.push({ other, likeness });
  }
  return ranked
    .toSorted((a, b) => b.likeness - a.likeness)
    .slice(0, maxOthers)
    .map(({ other }) => other);
}

/** A scope that is named by its role or its words says which record is meant, and is never healed. */
function scopeSighting(scope: Target | undefined, reader: TraitReader): ElementSnapshot['scope'] {
  if (scope === undefined) return undefined;
  const isMarkup = typeof scope === 'string' ? /^[#.[]/.test(scope) : (scope.css ?? scope.testId);
  const container = isMarkup ? onlyMatch(scope) : undefined;
  if (!container) return undefined;
  const others = lookAlikes(container, containerOf(scope) ?? document.documentElement);
  return {
    element: reader.traitsOf(container),
    others: others.map((other) => reader.traitsOf(other)),
  };
}

export const snapshotOf = withReadCache((match: Element, target: Target): ElementSnapshot => {
  const element = controlAround(match);
  const reader = new TraitReader();
  const scope = scopeOf(target);
  // A query by role is slow to check on a large page, and the traits hold what it would say.
  const queries = [...meaningfulQueries(element, true), ...markupQueries(element)];
  return {
    element: reader.traitsOf(element),
    alternates: queries
      .filter(({ role, css = '' }) => role === undefined && !/\[(href|src)=/.test(css))
      .slice(0, maxAlternates + 1)
      .filter((query) => finds({ ...query, scope }, element))
      .slice(0, maxAlternates),
    others: lookAlikes(element, containerOf(target) ?? document.documentElement).map((other) =>
      reader.traitsOf(other),
    ),
    scope: scopeSighting(scope, reader),
  };
});

export function sight(ref: string, target: Target): ElementSnapshot | undefined {
  const element = elementOf(ref);
  return element && snapshotOf(element, target);
}

/** The label of the control that has this path, if the element has one of the others. */
export const labelLeftAt = withReadCache(
  (ref: string, path: string, otherPaths: string[]): string | undefined => {
    const element = elementOf(ref);
    const reader = new TraitReader();
    if (!element || !otherPaths.includes(reader.pathOf(controlAround(element)))) return undefined;
    const tag = /([\w-]+)\[\d+\]$/.exec(path)?.[1];
    const there = [...descendantsOf(document.documentElement)].find(
      (each) => each.localName === tag && reader.pathOf(each) === path,
    );
    return there && reader.labelOf(there).label;
  },
);

function whyBusy(): string | undefined {
  if (document.readyState !== 'complete') return 'the document is still loading';
  const sign = '[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow])';
  return [...document.querySelectorAll(sign)].some(isElementVisible)
    ? 'the page shows that it is busy'
    : undefined;
}

export const healCandidates = withReadCache(
  (target: Target, alternates: Target[]): HealCandidates => {
    const container = containerOf(target);
    const shown = [...descendantsOf(container ?? document.documentElement)].filter(
      (element) => shows(element) && controlAround(element) === element,
    );
    const reader = new TraitReader();
    const scope = scopeOf(target);
    const widgets = new Set(shown.filter(isWidget));
    return {
      candidates: [...widgets, ...shown.filter((element) => !widgets.has(element))]
        .slice(0, maxCandidates)
        .map((element) => ({ ...reader.traitsOf(element), ref: refOf(element) })),
      alternates: alternates.flatMap((alternate) => {
        const match =
          typeof alternate === 'string' ? undefined : onlyMatch({ ...alternate, scope });
        return match ? { ref: refOf(controlAround(match)), target: alternate } : [];
      }),
      busy: whyBusy(),
      hasServiceWorker: Boolean(navigator.serviceWorker?.controller),
      isUnscoped: !container,
    };
  },
);

export const nameCandidate = withReadCache((ref: string, missing: Target): Naming | undefined => {
  const element = elementOf(ref);
  if (!element) return undefined;
  const { x, y, width, height } = element.getBoundingClientRect();
  const scope = scopeOf(missing);
  const queries = [meaningfulQueries(element, true), markupQueries(element), kindQueries(element)];
  const within: TargetQuery | undefined =
    scope === undefined
      ? undefined
      : queries.flat().find((query) => finds({ ...query, scope }, element));
  return {
    target: within ?? targetOf(element),
    isScoped: within !== undefined,
    box: { x, y, width, height },
  };
});
