import type { Target, TargetQuery } from '@matinee/steps';
import {
  getByAltTextSelector,
  getByLabelSelector,
  getByPlaceholderSelector,
  getByRoleSelector,
  getByTestIdSelector,
  getByTextSelector,
  getByTitleSelector,
  Ivya,
} from 'ivya';
import { getAriaRole, isElementVisible } from 'ivya/utils';

const engine = /Firefox/.test(navigator.userAgent) ? 'firefox' : 'chromium';
const ivya = Ivya.create({ browser: engine, testIdAttribute: 'data-testid' });

/** A misspelt role would match nothing, and so pass any check for absence. */
function isRole(role: string): boolean {
  const trial = document.createElement('div');
  trial.setAttribute('role', role.toLowerCase());
  return getAriaRole(trial) === role.toLowerCase();
}

function selectorOf(target: TargetQuery, includeHidden: boolean): string {
  const exact = target.exact ?? true;
  if (target.role !== undefined) {
    if (!isRole(target.role)) throw new Error(`"${target.role}" is not an ARIA role`);
    return getByRoleSelector(target.role, { name: target.name, exact, includeHidden });
  }
  if (target.label !== undefined) return getByLabelSelector(target.label, { exact });
  if (target.placeholder !== undefined)
    return getByPlaceholderSelector(target.placeholder, { exact });
  if (target.text !== undefined) return getByTextSelector(target.text, { exact });
  if (target.testId !== undefined) return getByTestIdSelector('data-testid', target.testId);
  if (target.alt !== undefined) return getByAltTextSelector(target.alt, { exact });
  if (target.title !== undefined) return getByTitleSelector(target.title, { exact });
  if (target.css === undefined) throw new Error('id, description, class and point are for Android');
  return target.css;
}

function matchQuery(target: TargetQuery, root: Node, includeHidden: boolean): Element[] {
  const filter =
    target.hasText === undefined ? '' : ` >> internal:has-text=${JSON.stringify(target.hasText)}i`;
  return ivya.querySelectorAll(
    ivya.parseSelector(selectorOf(target, includeHidden) + filter),
    root,
  );
}

function matchWords(words: string, root: Node): Element[] {
  const byText = matchQuery({ text: words }, root, false);
  if (byText.some(isElementVisible) || !/[#.[>:+~]/.test(words)) return byText;
  try {
    const byCss = matchQuery({ css: words }, root, false);
    return byCss.length > 0 ? byCss : byText;
  } catch {
    // Text with punctuation needn't be a selector.
    return byText;
  }
}

export interface Resolved {
  all: Element[];
  visible: Element[];
  /** The visible matches that `nth` leaves. */
  picked: Element[];
}

export interface LostScope {
  lost: Target;
  picked: Element[];
}

/** A role matches only what assistive technology sees, unless `includeHidden` is set. */
export function resolve(target: Target, includeHidden = false): Resolved | LostScope {
  const { scope, nth } = typeof target === 'string' ? ({} as TargetQuery) : target;
  let root: Node = document;
  if (scope !== undefined) {
    const containers = resolve(scope);
    if ('lost' in containers) return containers;
    const [container, another] =
      containers.picked.length > 0 ? containers.picked : emptyOnes(scope, containers);
    if (!container || another) return { lost: scope, picked: containers.picked };
    root = container;
  }
  const all =
    typeof target === 'string' ? matchWords(target, root) : matchQuery(target, root, includeHidden);
  const visible = all.filter(isElementVisible);
  return { all, visible, picked: nth === undefined ? visible : visible.slice(nth, nth + 1) };
}

/** An empty list, or a wrapper of positioned children, has no size and is a scope all the same. */
function emptyOnes(scope: Target, { all }: Resolved): Element[] {
  if (typeof scope !== 'string' && scope.nth !== undefined) return [];
  return all.filter((element) => element.checkVisibility({ visibilityProperty: true }));
}
