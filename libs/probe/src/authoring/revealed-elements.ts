// Notices what a hover or a scroll brings into the page, so that only those become steps.
import type { Step, TargetQuery } from '@matinee/steps';
import { rememberPasswordField } from '../password-fields.ts';
import { childElementsOf, isWithin, lineOf } from '../tree.ts';
import { listenAgain, onTrusted } from './report.ts';
import { stepTargetOf } from './sightings.ts';
import { subjectOf } from './subjects.ts';
import type { Namer } from './targets.ts';

type Cause = { hovered: Element } | { scrolled: Element; by: number };

const maxElements = 20_000;
/** How long after a hover or a scroll what appears can be its doing. */
const reactionMs = 1500;

let shown = new Set<Element>();
let seenHidden = new WeakSet<Element>();
let causes = new WeakMap<Element, Cause>();
let hover: { element: Element; since: number; brought: WeakSet<Element> } | undefined;
let scroll: { element: Element; from: number; at: number } | undefined;
let lastAct: { element?: Element; at: number } = { at: -Infinity };
let restingAt: { x: number; y: number } | undefined;
let lastScrollInput = -Infinity;
let lastScan = { at: 0, tookMs: 0 };
let dueScan: number | undefined;
let mutations = 0;
/** A container whose scrolling to its end enabled a control, as terms do that must be read. */
let unlockedBy: Element | undefined;

const page = (): Element => document.scrollingElement ?? document.documentElement;
const isScrolling = (): boolean =>
  scroll !== undefined && performance.now() - scroll.at < reactionMs;

function gapBetween(a: DOMRect, b: DOMRect): number {
  return Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom, 0);
}

/** A menu is often put in a wrapper that has no size or place of its own. */
const layersOf = (element: Element): Element[] => [element, ...[...element.children].slice(0, 3)];

const floats = (element: Element): boolean =>
  layersOf(element).some((layer) => /absolute|fixed/.test(getComputedStyle(layer).position));

/** Whether `appeared` sits where the menu or the buttons of `hovered` would. */
function belongsTo(appeared: Element, hovered: Element): boolean {
  if (!hovered.isConnected || isWithin(hovered, appeared) || hovered.matches('html, body'))
    return false;
  const box = hovered.getBoundingClientRect();
  const line = lineOf(appeared);
  const common = lineOf(hovered).find((part) => line.includes(part));
  const commonHeight = common?.matches('html, body')
    ? Infinity
    : (common?.getBoundingClientRect().height ?? 0);
  if (commonHeight <= 120) return true;
  const touches = layersOf(appeared).some(
    (layer) => gapBetween(layer.getBoundingClientRect(), box) <= 24,
  );
  const isInside = common !== undefined && commonHeight < Infinity && line.indexOf(common) <= 3;
  return (
    touches &&
    (box.height <= 120
      ? floats(appeared) || isInside
      : floats(appeared) && isInside && commonHeight < innerHeight * 0.7)
  );
}

function causeOf(appeared: Element, entered: Element | undefined): Cause | undefined {
  const wasActedOn = (element: Element): boolean =>
    lastAct.element !== undefined && isWithin(element, lastAct.element);
  // Styles answer a hover before its event is sent, and scripts after it.
  const byStyle =
    seenHidden.has(appeared) && !(dueScan && lastAct.at > lastScan.at) ? entered : undefined;
  const isFresh = hover && hover.since > lastAct.at && lastScan.at - hover.since < reactionMs;
  const isLateResult =
    performance.now() - lastAct.at < reactionMs && !seenHidden.has(appeared) && !floats(appeared);
  const byScript =
    isFresh && !isLateResult && hover && !wasActedOn(hover.element) ? hover.element : undefined;
  if (scroll && isScrolling() && !seenHidden.has(appeared) && isWithin(appeared, scroll.element))
    return { scrolled: scroll.element, by: scroll.element.scrollTop - scroll.from };
  const hovered = [byStyle, byScript].find((element) => element && belongsTo(appeared, element));
  return hovered && { hovered };
}

function isCutOff(element: Element): boolean {
  if (element.clientHeight > 0 || element.childElementCount === 0) return false;
  const { display, overflowY } = getComputedStyle(element);
  return (
    overflowY !== 'visible' &&
    !/^(inline|contents)$/.test(display) &&
    !element.matches('html, body')
  );
}

function scan(entered?: Element): void {
  const startedAt = performance.now();
  const nowShown = new Set<Element>();
  const nowHidden = new WeakSet<Element>();
  function visit(element: Element, isInNew: boolean): void {
    if (element.shadowRoot) observer.observe(element.shadowRoot, watched);
    const shows = element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    const isEmptyBox =
      !shows && !element.checkVisibility() && getComputedStyle(element).display !== 'contents';
    const isNew = shows && !shown.has(element);
    const isCut = shows && isCutOff(element);
    if (shows && !isCut) nowShown.add(element);
    else nowHidden.add(element);
    if (isEmptyBox || isCut || nowShown.size > maxElements) return;
    if (isNew && !isInNew && hover && !entered) hover.brought.add(element);
    const cause = isNew && !isInNew ? causeOf(element, entered) : undefined;
    if (cause) causes.set(element, cause);
    else if (isNew) causes.delete(element);
    for (const child of childElementsOf(element)) visit(child, isInNew || isNew);
  }
  if (document.documentElement) visit(document.documentElement, false);
  shown = nowShown;
  seenHidden = nowHidden;
  clearTimeout(dueScan);
  dueScan = undefined;
  lastScan = { at: performance.now(), tookMs: performance.now() - startedAt };
}

/** Scans take at most a twentieth of a busy page's time. */
function scanSoon(): void {
  dueScan ??= setTimeout(scan, Math.max(30, lastScan.tookMs * 20));
}

function noteMutations(records: MutationRecord[]): void {
  for (const { target, type, attributeName, oldValue } of records) {
    mutations += 1;
    scanSoon();
    if (target === document) listenAgain();
    const element = target instanceof Element ? target : target.parentElement;
    if (!element) continue;
    if (attributeName === 'type' && oldValue?.toLowerCase() === 'password')
      rememberPasswordField(element);
    if (!isScrolling()) continue;
    if (attributeName === 'disabled' && oldValue !== null) unlockedBy = scroll?.element;
    // A virtual list may keep its rows and change only their text.
    if (type !== 'attributes' && element.childElementCount === 0) shown.delete(element);
  }
}

const observer = new MutationObserver(noteMutations);
const watched = { subtree: true, childList: true, characterData: true, attributeOldValue: true };

/** Grows whenever the document changes. */
export function mutationCount(): number {
  noteMutations(observer.takeRecords());
  return mutations;
}

export function catchUp(forget = false): void {
  mutationCount();
  if (dueScan || forget) scan();
  if (!forget) return;
  causes = new WeakMap();
  noteAct();
}

/** From here on, what appears is this act's doing. */
export function noteAct(element?: Element): void {
  lastAct = { element, at: performance.now() };
  scroll = undefined;
}

/** Tells a tooltip of the element that is under the pointer now, which a quick replay won't see. */
export function tooltipTest(): (element: Element) => boolean {
  const brought = hover?.brought;
  return (element) => (brought?.has(element) ?? false) && floats(element);
}

function scrollStep(scrolled: Element, how: object, namer: Namer): Step {
  return {
    type: 'scroll',
    target: scrolled === page() ? undefined : namer.targetOf(scrolled, false),
    ...how,
  };
}

/** The hovers and scrolls without which `element` wouldn't show. Each is given only once. */
export function stepsThatReveal(element: Element, target: TargetQuery, namer: Namer): Step[] {
  catchUp();
  const steps: Step[] = [];
  if (unlockedBy?.isConnected) steps.push(scrollStep(unlockedBy, { to: 'bottom' }, namer));
  unlockedBy = undefined;
  for (const part of lineOf(element).toReversed()) {
    const cause = causes.get(part);
    causes.delete(part);
    if (cause && 'hovered' in cause && cause.hovered.isConnected) {
      const hovered = subjectOf(cause.hovered);
      const own = stepTargetOf(hovered, namer);
      steps.push(...stepsThatReveal(hovered, own, namer), { type: 'hover', target: own });
    } else if (cause && 'scrolled' in cause && !steps.some(({ type }) => type === 'scroll')) {
      if (cause.by < 0) steps.push(scrollStep(cause.scrolled, { to: 'top' }, namer));
      steps.push(scrollStep(cause.scrolled, { until: target }, namer));
    }
  }
  return steps;
}

export function watchReveals(): void {
  observer.observe(document, watched);
  scan();
  for (const type of ['load', 'transitionend', 'animationend'] as const) onTrusted(type, scanSoon);
  for (const type of ['pointerover', 'pointermove'] as const) {
    onTrusted(type, ({ buttons, clientX: x, clientY: y }, element) => {
      if (buttons !== 0 || element === hover?.element) return;
      // What comes under a pointer that rests where it last pressed would do so in a replay too.
      if (restingAt && Math.hypot(x - restingAt.x, y - restingAt.y) < 3) return;
      restingAt = undefined;
      mutationCount();
      scan(element);
      hover = { element, since: performance.now(), brought: new WeakSet() };
    });
  }
  onTrusted('pointerup', ({ clientX: x, clientY: y }) => {
    restingAt = { x, y };
    hover = undefined;
  });
  const noteScrollInput = (element: Element): void => {
    lastScrollInput = performance.now();
    const scrolled = lineOf(element).find(scrolls) ?? page();
    if (scroll?.element !== scrolled)
      scroll = { element: scrolled, from: scrolled.scrollTop, at: 0 };
    scroll.at = lastScrollInput;
  };
  onTrusted('wheel', (_event, element) => noteScrollInput(element));
  onTrusted('scroll', (_event, element) => {
    // A scroll that follows a press on a scroll bar or a key is the person's too.
    if (performance.now() - lastScrollInput < reactionMs || element.matches(':active'))
      noteScrollInput(element);
  });
}

function scrolls(element: Element): boolean {
  return (
    element.scrollHeight > element.clientHeight + 1 &&
    /auto|scroll/.test(getComputedStyle(element).overflowY)
  );
}
