import type { Act } from '@matinee/replay/authoring';
import type { Point } from '@matinee/replay/element';
import type { StepOf } from '@matinee/steps';
import { getAriaChecked } from 'ivya/utils';
import { controlOf, isEnabled, kindOf } from '../controls.ts';
import { isWithin, lineOf } from '../tree.ts';
import { endEditing, subjectFor } from './editing.ts';
import { checkPicker } from './pickers.ts';
import { positionIfItMatters, positionIfOffCentre } from './positions.ts';
import { onTrusted, report } from './report.ts';
import { mutationCount, noteAct, stepsThatReveal, tooltipTest } from './revealed-elements.ts';
import { stepTargetOf } from './sightings.ts';
import { isControl, isEditable, subjectOf } from './subjects.ts';
import { Namer } from './targets.ts';

interface Press {
  element: Element;
  at: Point;
  box: DOMRect;
  act: Act;
  click: StepOf<'click'>;
  grip?: Point;
  toggle?: { control: Element; wasChecked: boolean; step: StepOf<'check' | 'uncheck'> };
  mutations: number;
  /** Elements that came with the drag, such as the copy that follows the pointer. */
  added: MutationObserver;
  newcomers: Set<Node>;
  isTooltip: (element: Element) => boolean;
  isNativeDrag?: boolean;
}

const dragThreshold = 5;
const buttons = [undefined, 'middle', 'right'] as const;

let press: Press | undefined;
/** The press of a toggle, until its click has had its effect. */
let toggling: Press | undefined;
let isDown = false;

export const isPointerBusy = (): boolean => isDown || toggling !== undefined;

const pointOf = ({ clientX: x, clientY: y }: MouseEvent): Point => ({ x, y });

function modifiersOf(event: MouseEvent): StepOf<'click'>['modifiers'] {
  const held = [
    event.altKey && 'Alt',
    (event.ctrlKey || event.metaKey) && 'ControlOrMeta',
    event.shiftKey && 'Shift',
  ] as const;
  const modifiers = held.filter((modifier) => modifier !== false);
  return modifiers.length > 0 ? modifiers : undefined;
}

function isOnScrollBar({ offsetX, offsetY }: MouseEvent, hit: Element): boolean {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight } = hit;
  if (clientWidth === 0) return false;
  return (
    (scrollHeight > clientHeight && offsetX >= clientWidth) ||
    (scrollWidth > clientWidth && offsetY >= clientHeight && hit !== document.documentElement)
  );
}

function begin(event: PointerEvent, hit: Element): Press | undefined {
  const element = subjectOf(hit);
  const control = controlOf(element);
  const kind = kindOf(control);
  // What is chosen in these is recorded, and a disabled control takes no click.
  if (control.matches('select, select *, input[type=color]') || !isEnabled(element))
    return undefined;
  if (event.button > 2 || isOnScrollBar(event, hit)) return undefined;

  const namer = new Namer();
  const at = pointOf(event);
  const target = stepTargetOf(element, namer);
  const click: StepOf<'click'> = {
    type: 'click',
    target,
    position: positionIfItMatters(element, at),
    button: buttons[event.button],
    modifiers: modifiersOf(event),
  };
  const takesValue = (kind === 'text' || kind === 'whole') && !control.matches('[readonly]');
  const act: Act = {
    step: click,
    before: stepsThatReveal(element, target, namer),
    subject: subjectFor(control),
    leadIn: takesValue ? 'subject' : undefined,
  };
  const wasChecked = kind === 'toggle' && getAriaChecked(control) === true;
  const isPlainToggle = kind === 'toggle' && !click.button && !click.modifiers;
  const type = wasChecked ? 'uncheck' : 'check';
  const newcomers = new Set<Node>();
  const added = new MutationObserver((records) => {
    for (const { addedNodes } of records) for (const node of addedNodes) newcomers.add(node);
    for (const { removedNodes } of records) for (const node of removedNodes) newcomers.delete(node);
  });
  added.observe(document, { childList: true, subtree: true });
  return {
    element,
    at,
    box: element.getBoundingClientRect(),
    act,
    click,
    grip: isEditable(element) || click.position ? positionIfOffCentre(element, at) : undefined,
    toggle: isPlainToggle
      ? {
          control,
          wasChecked,
          step: { type, target: control === element ? target : stepTargetOf(control, namer) },
        }
      : undefined,
    mutations: mutationCount(),
    added,
    newcomers,
    isTooltip: tooltipTest(),
  };
}

function hasMoved({ element, box }: Press): boolean {
  const now = element.getBoundingClientRect();
  return Math.hypot(now.x - box.x, now.y - box.y) > 1;
}

/** What lies under the end of a drag, beneath whatever is being dragged. */
function dropZone(pressed: Press, at: Point, hit: Element): Element {
  const root = hit.getRootNode() as Document | ShadowRoot;
  const travels = hasMoved(pressed);
  const { width, height } = pressed.box;
  const isCarried = (element: Element): boolean => {
    if (lineOf(element).some((part) => pressed.newcomers.has(part) || pressed.isTooltip(part)))
      return true;
    if (!travels) return false;
    const box = element.getBoundingClientRect();
    const isWrapper =
      isWithin(pressed.element, element) &&
      box.height < height * 2 + 24 &&
      box.width < width * 2 + 400;
    return isWrapper || isWithin(element, pressed.element);
  };
  const zone = root.elementsFromPoint(at.x, at.y).find((element) => !isCarried(element));
  return zone ? subjectOf(zone) : document.body;
}

function dragAct(pressed: Press, at: Point, hit: Element): Act | null {
  const { element, act, click, grip } = pressed;
  const isQuiet = mutationCount() === pressed.mutations && !pressed.isNativeDrag;
  if (element.matches('input, textarea')) return act;
  if (isQuiet && isControl(element) && !isEditable(element) && isWithin(hit, element)) return act;
  // Text that was only selected for reading is no part of the flow.
  if (isQuiet && !isEditable(element) && getSelection()?.type === 'Range') return null;
  const zone = dropZone(pressed, at, hit);
  const step: StepOf<'drag'> = {
    type: 'drag',
    target: click.target,
    to: stepTargetOf(zone),
    position: grip,
    toPosition: positionIfOffCentre(zone, at),
  };
  return { ...act, step };
}

function take(): Press | undefined {
  const pressed = press;
  press = undefined;
  isDown = false;
  pressed?.added.disconnect();
  return pressed;
}

/** A click is a `check` only if it really left the control checked. */
export function endToggling(): void {
  const { act, toggle } = toggling ?? {};
  toggling = undefined;
  if (!act || !toggle) return;
  const flipped =
    toggle.control.isConnected && (getAriaChecked(toggle.control) === true) !== toggle.wasChecked;
  report({ kind: 'release', act: flipped ? { ...act, step: toggle.step } : act });
}

function release(event: PointerEvent, hit: Element): void {
  const pressed = take();
  setTimeout(checkPicker, 50);
  if (!pressed) return;
  const at = pointOf(event);
  noteAct(pressed.element);
  if (
    Math.hypot(at.x - pressed.at.x, at.y - pressed.at.y) > dragThreshold &&
    !pressed.click.button
  ) {
    const act = dragAct(pressed, at, hit);
    if (act !== pressed.act) return report({ kind: 'release', act });
  }
  if (!pressed.toggle) return report({ kind: 'release', act: pressed.act });
  toggling = pressed;
  setTimeout(endToggling, 50);
}

export function watchPointer(): void {
  onTrusted('pointerdown', (event, hit) => {
    endToggling();
    endEditing();
    take();
    press = begin(event, hit);
    isDown = true;
    noteAct(press?.element);
    if (press) report({ kind: 'press', act: press.act });
  });
  onTrusted('mousedown', ({ detail }) => {
    if (press && detail > 1) press.click.count = Math.min(detail, 10);
  });
  onTrusted('pointerup', release);
  onTrusted('dragstart', () => {
    if (press) press.isNativeDrag = true;
  });
  onTrusted('drop', (event, hit) => {
    const pressed = take();
    if (pressed) report({ kind: 'release', act: dragAct(pressed, pointOf(event), hit) });
    else if (event.dataTransfer?.files.length)
      report({
        kind: 'notice',
        text: "Dropped files aren't recorded. Choose them through the page's button.",
      });
  });
  onTrusted('dragend', () => {
    if (take()) report({ kind: 'release', act: null });
  });
}
