// Tells which dialogs, menus and other groups of controls have opened since a given moment.
import type { Panel } from '@matinee/heal';
import { looksGenerated } from '../authoring/stable-names.ts';
import { descendantsOf, lineOf } from '../tree.ts';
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

let marked: { elements: Set<Element>; keys: Set<string> } | undefined;

/** The same for a control that the page has only drawn again. */
const keyOf = (control: Element): string =>
  `${control.localName} ${control.id} ${control.getAttribute('name')} ${control.textContent.slice(0, 60)}`;

function shownControls(): Element[] {
  const shown: Element[] = [];
  for (const element of descendantsOf(document.documentElement)) {
    if (shown.length === maxControls) break;
    if (element.matches(controls) && element.checkVisibility({ visibilityProperty: true }))
      shown.push(element);
  }
  return shown;
}

/** Changes when a control comes, goes or is reworded. */
export const controlsKey = (): string => shownControls().map(keyOf).join('\n');

export function markControls(): void {
  const shown = shownControls();
  marked = { elements: new Set(shown), keys: new Set(shown.map(keyOf)) };
}

function namesOf(element: Element): string[] {
  const names = ['id', 'name', 'data-testid'].flatMap((name) => element.getAttribute(name) ?? []);
  return [...names.filter((name) => !looksGenerated(name)), destinationOf(element) ?? []].flat();
}

function describe(root: Element, members: Element[], reader: TraitReader): Panel | [] {
  const around = (selector: string): Element | undefined =>
    lineOf(members[0] ?? root).find(
      (part, at, line) => part.matches(selector) && at <= line.indexOf(root),
    );
  const dialog = around(dialogs);
  const role = dialog ? 'dialog' : around(menus) ? 'menu' : 'panel';
  const ownFields = members.filter((member) => member.matches(fields));
  // A new row says that something was added, and not to what.
  const isRecord = root.matches(records) || root.querySelector(':scope > :is(tr, tbody)');
  if (role === 'panel' && (isRecord || (members.length < 2 && ownFields.length === 0))) return [];
  // One dialog with OK and Cancel can ask any question, so its buttons don't name it.
  const named = role === 'menu' || (!dialog && members.length > 3) ? members : ownFields;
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
  };
}

/** Each is the largest element that holds new controls and no old one. The largest come first. */
export function openedPanels(): Panel[] {
  if (!marked) return [];
  const { elements, keys } = marked;
  const shown = shownControls();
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
  if (groups.size === 0) return [];
  const reader = new TraitReader();
  return [...groups]
    .toSorted(([, a], [, b]) => b.length - a.length)
    .slice(0, 2 * maxPanels)
    .flatMap(([root, members]) => describe(root, members, reader))
    .slice(0, maxPanels);
}
