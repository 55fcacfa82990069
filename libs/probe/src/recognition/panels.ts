// Tells which dialogs, menus and other groups of controls have opened since a given moment.
import type { Panel } from '@matinee/heal';
import { looksGenerated, stableClasses } from '../authoring/stable-names.ts';
import { descendantsOf, isWithin, lineOf } from '../tree.ts';
import { destinationOf, short, TraitReader } from './traits.ts';

const maxControls = 5000;
const maxListed = 12;
const maxPanels = 3;
const fields = 'input:not([type=button], [type=submit]), select, textarea, [contenteditable]';
const controls = `a, button, input, select, textarea, summary, [contenteditable], [role^=menuitem], [role=button], [role=link], [role=option], [role=tab], [role=checkbox], [role=radio]`;
const dialogs = 'dialog, [role=dialog], [role=alertdialog]';
const menus = '[role=menu], [role=listbox]';
const headings = 'h1, h2, h3, h4, h5, h6, legend, [role=heading]';
const records = 'li, tr, article, [role=row], [role=listitem]';

/** The controls that showed, with their keys. */
let marked: Map<Element, string> | undefined;

/** The same for a control that the page has only drawn again. */
const keyOf = (control: Element): string =>
  `${control.localName} ${control.id} ${control.getAttribute('name')} ${control.textContent.slice(0, 60)}`;

function shownControls(): Element[] {
  const shown: Element[] = [];
  for (const element of descendantsOf(document.documentElement)) {
    if (shown.length === maxControls) break;
    const isUsable = element.matches(controls) && !element.matches(':disabled');
    if (isUsable && element.checkVisibility({ visibilityProperty: true })) shown.push(element);
  }
  return shown;
}

function digestOf(text: string): number {
  let sum = 0;
  for (let at = 0; at < text.length; at++) sum = (Math.imul(sum, 31) + text.charCodeAt(at)) | 0;
  return sum;
}

/** Changes when a control comes, goes or is reworded. */
export const controlsDigest = (): number => digestOf(shownControls().map(keyOf).join('\n'));

export function markControls(): void {
  marked = new Map(shownControls().map((control) => [control, keyOf(control)]));
}

function namesOf(element: Element): string[] {
  const names = ['id', 'name', 'data-testid'].flatMap((name) => element.getAttribute(name) ?? []);
  return [...names.filter((name) => !looksGenerated(name)), destinationOf(element) ?? []].flat();
}

function describe(root: Element, members: Element[], reader: TraitReader): Panel {
  const around = (selector: string): Element | undefined =>
    lineOf(members[0] ?? root).find(
      (part, at, line) => part.matches(selector) && at <= line.indexOf(root),
    );
  const dialog = around(dialogs);
  const role = dialog ? 'dialog' : around(menus) ? 'menu' : 'panel';
  // One dialog with OK and Cancel can ask any question, so its buttons don't name it.
  const isQuestion = role === 'dialog' || (role === 'panel' && members.length <= 3);
  const named = members.filter((member) => !isQuestion || member.matches(`${fields}, li > a`));
  const listed = (texts: string[]): string[] | undefined =>
    texts.length > 0 ? [...new Set(texts)].slice(0, maxListed) : undefined;
  const title = [...(dialog ?? root).querySelectorAll(headings)].find((each) =>
    each.checkVisibility(),
  );
  return {
    role,
    label: short(dialog?.ariaLabel ?? title?.textContent),
    words: listed(members.slice(0, maxListed).flatMap((each) => reader.labelOf(each).label ?? [])),
    names: listed(named.slice(0, 100).flatMap(namesOf)),
    shape: members.every((each) => isWithin(each, root))
      ? digestOf(members.map((each) => [each.localName, stableClasses(each)]).join(' '))
      : undefined,
  };
}

/** Each is the largest element that holds new controls and no old one. The largest come first. */
export function openedPanels(withLone: boolean): Panel[] {
  if (!marked) return [];
  const elements = marked;
  const shown = shownControls();
  const keys = new Set([...elements].flatMap(([each, key]) => (each.isConnected ? [] : key)));
  const isOld = (control: Element): boolean =>
    elements.has(control) || (keys.has(keyOf(control)) && !control.closest(`${dialogs}, ${menus}`));
  const aroundOld = new Set(shown.filter(isOld).flatMap(lineOf)).add(document.body);
  const groups = new Map<Element, Element[]>();
  for (const control of shown.filter((each) => !isOld(each))) {
    const line = lineOf(control);
    const root = line[line.findIndex((part) => aroundOld.has(part)) - 1] ?? control;
    const members = groups.get(root) ?? [];
    groups.set(root, members);
    members.push(control);
  }
  // A new row says that something was added, and not to what.
  const found = [...groups].filter(
    ([root]) => !root.matches(records) && !root.querySelector(':scope > :is(tr, tbody)'),
  );
  const isPanel = ([, members]: (typeof found)[number]): boolean =>
    members.length > 1 || members.some((each) => each.matches(fields) || each.closest(dialogs));
  // One new button, such as Undo, could follow anything. Several that are apart are taken together.
  const loose = found.filter((group) => !isPanel(group)).flatMap(([, members]) => members);
  const panels = found.filter(isPanel);
  if (loose[0] && (withLone || loose[1])) panels.push([loose[0], loose]);
  const reader = new TraitReader();
  return panels
    .toSorted(([, a], [, b]) => b.length - a.length)
    .slice(0, maxPanels)
    .map(([root, members]) => describe(root, members, reader));
}
