// The page as someone who can't see it needs it: its controls and its text, and little between them.
import { collapse } from '@matinee/basics';
import type { PageNode } from '@matinee/replay/authoring';
import { getAriaChecked, isElementVisible } from 'ivya/utils';
import { isEnabled, kindOf, labelsOf, valueOf } from '../controls.ts';
import { clip, isFoldedAway, shownChildren, visibleText, withoutIcons } from '../text.ts';
import { activeElement, isFrame } from '../tree.ts';
import { isSeen } from '../visibility.ts';
import { Handles } from './handles.ts';
import { chosenIn } from './pickers.ts';
import { idOf } from './report.ts';
import { looksGenerated, stableClasses } from './stable-names.ts';
import { isClickable, isWidget, nameOf, roleOf, secretNameOf } from './subjects.ts';
import { hasUnseenWords, isTransparentControl, isWithinReach } from './visible-content.ts';

const maxText = 2000;
const regions =
  /^((alert)?dialog|alert|status|form|navigation|main|search|menu|listbox|tabpanel|table|grid|row|listitem|article|heading)$/;
const namedRegions = /^(region|group|radiogroup|toolbar|progressbar|img)$/;

/** Text that hasn't met its line's end yet. */
interface Words {
  text: string;
  owner: Element;
}
type Part = PageNode | Words | 'break';
const isWords = (part: Part): part is Words => typeof part === 'object' && 'owner' in part;

function statesOf(element: Element): string[] {
  const is = (state: string): boolean => element.getAttribute(`aria-${state}`) === 'true';
  const checked = kindOf(element) === 'toggle' && getAriaChecked(element);
  return [
    checked && (checked === 'mixed' ? checked : 'checked'),
    !isEnabled(element) && 'disabled',
    kindOf(element) !== 'file' && isTransparentControl(element) && 'transparent',
    (is('expanded') || element.matches('details[open] > summary')) && 'expanded',
    element.getAttribute('aria-expanded') === 'false' && 'collapsed',
    ...['selected', 'pressed', 'invalid'].filter(is),
    element.matches('[required], [aria-required=true]') && 'required',
    secretNameOf(element) && (valueOf(element) ? 'password filled' : 'password'),
    kindOf(element) === 'text' && element === activeElement() && 'focused',
  ].filter((state) => typeof state === 'string');
}

/** What a control with no name has to go by. */
function hintOf(element: Element): string | undefined {
  const marked = [element, ...element.querySelectorAll('[class]')].slice(0, 3);
  const [className] = marked.flatMap(stableClasses).toSorted((a, b) => b.length - a.length);
  return element.id && !looksGenerated(element.id)
    ? `#${element.id}`
    : className && `.${className}`;
}

function roleFor(element: Element): string {
  const kind = kindOf(element);
  if (element instanceof HTMLInputElement && (kind === 'whole' || kind === 'file'))
    return element.type;
  if (kind === 'select') return kind;
  const role = roleOf(element).replace(/^(generic|none|presentation)$/, '');
  return kind === 'text' ? role || 'textbox' : role || 'clickable';
}

/** An app often hides these, and shows a label or a button in their place. */
function standsBehindLabel(element: Element): boolean {
  const kind = kindOf(element);
  return kind === 'file' || (kind === 'toggle' && labelsOf(element).some(isSeen));
}

const holdsControl = ({ isControl, children = [] }: PageNode): boolean =>
  isControl === true || children.some(holdsControl);

const textOf = (nodes: PageNode[]): string =>
  collapse(nodes.map(({ name = '', children = [] }) => `${name} ${textOf(children)}`).join(' '));

class Walk {
  private readonly handles = new Handles();

  /** Joins the words of each line. They belong to the one element that holds them, else to `block`. */
  nodesIn(block: Element): PageNode[] {
    const nodes: PageNode[] = [];
    let line: Words[] = [];
    for (const part of [...this.partsIn(block), 'break' as const]) {
      if (isWords(part)) line.push(part);
      else {
        const name = clip(collapse(line.map(({ text }) => text).join('')), maxText);
        const [first, other] = new Set(
          line.flatMap(({ text, owner }) => (text.trim() ? owner : [])),
        );
        if (name) nodes.push({ handle: this.handles.of(first && !other ? first : block), name });
        if (part !== 'break') nodes.push(part);
        line = [];
      }
    }
    return nodes;
  }

  private partsIn(element: Element): Part[] {
    // A label's words are its control's name.
    const control = element instanceof HTMLLabelElement ? element.control : null;
    const isLabel = control !== null && (isWithinReach(control) || standsBehindLabel(control));
    const showsText =
      !isLabel && getComputedStyle(element).visibility === 'visible' && !hasUnseenWords(element);
    const parts = shownChildren(element).flatMap((child): Part[] => {
      if (child instanceof Element) return this.partsFor(child);
      return child instanceof Text && showsText ? [{ text: child.data, owner: element }] : [];
    });
    return isLabel ? parts.filter((part) => !isWords(part)) : parts;
  }

  private partsFor(element: Element): Part[] {
    if (standsBehindLabel(element)) return [this.control(element)];
    const style = getComputedStyle(element);
    if (isFoldedAway(element, style))
      return element.querySelector('[type=file]') ? this.hiddenInputs(element) : [];
    if (isElementVisible(element)) {
      if (isFrame(element) && isSeen(element))
        return [{ role: 'frame', name: nameOf(element), frame: idOf(element), children: [] }];
      if (isClickable(element) && isWithinReach(element)) return [this.control(element)];
      const role = roleOf(element);
      const isRegion = regions.test(role) || (namedRegions.test(role) && nameOf(element));
      if (isRegion && isSeen(element)) return this.region(element, role);
    }
    const isInline = /^(inline|contents|ruby)/.test(style.display) && element.localName !== 'br';
    return isInline ? this.partsIn(element) : ['break', ...this.nodesIn(element), 'break'];
  }

  private hiddenInputs(element: Element): Part[] {
    const isLabelled = (input: Element): boolean => labelsOf(input).length > 0;
    return [...element.querySelectorAll('input[type=file]')]
      .filter(isLabelled)
      .map((input) => this.control(input));
  }

  private region(element: Element, role: string): Part[] {
    const children = role === 'img' ? [] : this.nodesIn(element);
    const handle = this.handles.of(element);
    if (role === 'heading' && !children.some(holdsControl))
      return children.length > 0 ? [{ handle, role, name: textOf(children) }] : [];
    const name = /^(row|listitem|heading)$/.test(role) ? '' : clip(nameOf(element), maxText);
    const isBare = /^(listitem|row)$/.test(role) ? children.length <= 1 : children.length === 0;
    if (isBare && !name) return ['break', ...children, 'break'];
    return [{ handle, role, name, value: valueOf(element), children }];
  }

  private control(element: Element): PageNode {
    const kind = kindOf(element);
    const isField = kind !== undefined && kind !== 'toggle';
    const inner = isField ? [] : this.nodesIn(element);
    const isBox = inner.some(holdsControl) || (!isWidget(element) && inner.length > 3);
    const ownName = isBox && !isWidget(element) ? '' : withoutIcons(nameOf(element));
    const label = labelsOf(element)
      .map((each) => visibleText(each).shown)
      .join(' ');
    const name =
      ownName ||
      label ||
      element.getAttribute('placeholder') ||
      element.getAttribute('data-placeholder') ||
      (isBox ? '' : textOf(inner)) ||
      (!isBox && !isField && isTransparentControl(element) ? visibleText(element).shown : '');
    const value = isField ? valueOf(element) : element.getAttribute('aria-valuenow');
    const isList = element instanceof HTMLSelectElement;
    return {
      handle: this.handles.of(element),
      isControl: true,
      role: roleFor(element),
      name: clip(name, maxText),
      hint: name || isBox ? undefined : hintOf(element),
      value: secretNameOf(element)
        ? undefined
        : clip(isList ? chosenIn(element).join(', ') : (value ?? ''), maxText),
      options: isList ? [...element.options].map((option) => option.label) : undefined,
      states: statesOf(element),
      children: isBox ? inner : [],
    };
  }
}

export const pageTree = (): PageNode[] => (document.body ? new Walk().nodesIn(document.body) : []);
