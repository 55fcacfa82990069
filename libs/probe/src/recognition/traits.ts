import { collapse } from '@matinee/basics';
import type { Traits } from '@matinee/heal';
import { isStateClass } from '../authoring/stable-names.ts';
import { isEditable, isWidget, nameOf, roleOf } from '../authoring/subjects.ts';
import { isNativeField, labelsOf } from '../controls.ts';
import { clip, visibleText, withoutIcons } from '../text.ts';
import { childrenOf, lineOf, parentOf } from '../tree.ts';
import { Outline } from './headings.ts';

const maxLength = 120;
const maxRowTexts = 12;
const enoughRowTexts = 3;
const maxNeighbours = 200;
const maxVisited = 400;

const rows = 'tr, li, article, [role=row], [role=listitem], [role=article], [role=treeitem]';
// Someone's input can be a secret, and is no trait of the page.
const holdsInput = 'input, textarea, select, [contenteditable]:not([contenteditable=false])';
const tokenNames = /token|key|secret|session|auth|sig|code|csrf|nonce|state|pass/i;

export function short(text: string | null | undefined): string | undefined {
  return clip(withoutIcons(text ?? ''), maxLength) || undefined;
}

/** A link can carry a sign-in. */
export function destinationOf(element: Element): string | undefined {
  const written = element.matches('a, area') ? element.getAttribute('href') : null;
  if (written === null || /^(#?$|javascript:|data:|blob:)/.test(written)) return undefined;
  const url = URL.parse(written, element.baseURI);
  if (!url) return undefined;
  url.username = url.password = '';
  for (const [name, value] of Array.from(url.searchParams))
    if (tokenNames.test(name) || value.length > 24) url.searchParams.delete(name);
  const isHere = url.pathname === location.pathname && written.startsWith('#');
  const address = isHere ? url.hash : url.href.replace(`${location.origin}/`, '/');
  const bare = address.replace(/#.*=.*/, '').replaceAll(/(?=[\w-]*\d)[\w-]{32,}/g, '-');
  return bare.length > 500 ? undefined : bare;
}

const iconClass = /^(?:fa|bi|mdi|ti|pi|ri|ph|lucide|icon|glyphicon)-(.+)/;
const iconStyle = /^(solid|regular|light|fw|xs|sm|md|lg|xl|\dx|small|large|only|btn|button)$/;

/** The name of the icon that an element shows, or else how its drawing starts. */
function iconOf(element: Element): string | undefined {
  if (element.childElementCount > 2) return undefined;
  const named = [element, ...element.children]
    .flatMap((part) => [...part.classList])
    .flatMap((name) => iconClass.exec(name)?.[1] ?? [])
    .filter((name) => !iconStyle.test(name));
  const drawn = element.querySelector(':scope > svg :is(use, path)');
  const sprite = drawn instanceof SVGUseElement ? drawn.href.baseVal.split('#')[1] : undefined;
  return (
    short(named.join(' ')) ??
    short(sprite?.replace(iconClass, '$1')) ??
    drawn?.getAttribute('d')?.replaceAll(/\W/g, '').toLowerCase().slice(0, 40)
  );
}

interface Piece {
  text: string;
  holder: Element;
  isOfControl: boolean;
}

/** Reads the traits of elements in a page that doesn't change meanwhile. */
export class TraitReader {
  private readonly pieces = new Map<Element, Piece[]>();
  private outline?: Outline;
  private readonly places = new Map<Element, string>();

  labelOf(element: Element): Pick<Traits, 'label' | 'text'> {
    const showsInput =
      element.matches(holdsInput) && !element.matches('[type=submit], [type=button]');
    const text = showsInput || isEditable(element) ? undefined : this.textOf(element);
    // A name that is computed from content would take in the values of the fields within.
    const name = element.querySelector(holdsInput) ? element.ariaLabel : nameOf(element);
    const label =
      short(name) ??
      short(element.getAttribute('placeholder')) ??
      text ??
      short(element.getAttribute('title'));
    return { label, text: text === label ? undefined : text };
  }

  traitsOf(element: Element): Traits {
    const attribute = (name: string): string | undefined => short(element.getAttribute(name));
    const { x, y, width, height } = element.getBoundingClientRect();
    const role = roleOf(element);
    return {
      tag: element.localName,
      role: /^(|generic|none|presentation)$/.test(role) ? undefined : role,
      inputType: isNativeField(element) ? element.type : isEditable(element) ? 'rich' : undefined,
      submits: submitsForm(element) || undefined,
      ...this.labelOf(element),
      id: attribute('id'),
      name: attribute('name'),
      testId: attribute('data-testid'),
      // A bare wrapper is known by the icon in it.
      classes: short(
        [element, element.childElementCount === 1 ? element.firstElementChild : null]
          .flatMap((part) => [...(part?.classList ?? [])])
          .filter((name) => !isStateClass(name))
          .join(' '),
      ),
      icon: iconOf(element),
      href: destinationOf(element),
      heading: short((this.outline ??= new Outline()).headingOf(element)),
      neighbours: this.neighboursOf(element),
      ...this.rowOf(element),
      box: [x + scrollX, y + scrollY, width, height].map(Math.round),
      path: this.pathOf(element),
    };
  }

  pathOf(element: Element): string {
    return lineOf(element)
      .slice(0, 100)
      .map((part) => this.placeOf(part))
      .toReversed()
      .join('');
  }

  private textOf(element: Element): string | undefined {
    if (element.childElementCount === 0 && !element.shadowRoot)
      return short(visibleText(element).source);
    const texts = this.piecesOf(element).map(({ text }) => text);
    // A container has no text of its own to speak of.
    if (texts.length > maxRowTexts) return undefined;
    return short(element.querySelector(holdsInput) ? texts.join(' ') : visibleText(element).source);
  }

  private placeOf(element: Element): string {
    if (!this.places.has(element)) {
      const counts = new Map<string, number>();
      for (const sibling of element.parentNode?.children ?? []) {
        const count = (counts.get(sibling.localName) ?? 0) + 1;
        counts.set(sibling.localName, count);
        this.places.set(sibling, `/${sibling.localName}[${count}]`);
      }
    }
    return this.places.get(element) ?? '';
  }

  /** The texts that show in an element, as far as a bounded walk gets. */
  private piecesOf(root: Element): Piece[] {
    const known = this.pieces.get(root);
    if (known) return known;
    const pieces: Piece[] = [];
    let visited = 0;
    const visit = (holder: Element, isOfControl: boolean): void => {
      if (holder.matches(`${holdsInput}, script, style`) || (visited += 1) > maxVisited) return;
      if (!holder.checkVisibility() && getComputedStyle(holder).display !== 'contents') return;
      for (const child of childrenOf(holder)) {
        const text = child instanceof Text ? short(child.data) : undefined;
        if (text) pieces.push({ text, holder, isOfControl });
        else if (child instanceof Element)
          visit(child, isOfControl || child.matches('button, [role=button], [role=menuitem]'));
      }
    };
    visit(root, false);
    this.pieces.set(root, pieces);
    return pieces;
  }

  private around(element: Element, container: Element): Piece[] {
    const own = [element, ...labelsOf(element)].flatMap((part) => this.piecesOf(part));
    const holders = new Set(own.map(({ holder }) => holder));
    return this.piecesOf(container).filter(({ holder }) => !holders.has(holder));
  }

  private neighboursOf(element: Element): string | undefined {
    let texts: Piece[] = [];
    for (const container of lineOf(element).slice(1, 7)) {
      texts = this.around(element, container);
      if (texts.length >= enoughRowTexts) break;
    }
    const after = texts.findIndex(
      ({ holder }) => element.compareDocumentPosition(holder) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    const at = after < 0 ? texts.length : after;
    const near = texts.slice(Math.max(0, at - 3), at + 3).map(({ text }) => text);
    return clip(near.join(' '), maxNeighbours) || undefined;
  }

  /** Its row, else the card that repeats around it, else the nearest texts that aren't buttons. */
  private rowOf(element: Element): Pick<Traits, 'row' | 'isInList'> {
    const textsIn = (container: Element): string[] =>
      this.around(element, container)
        .filter(({ isOfControl }) => !isOfControl)
        .map(({ text }) => text);
    const containers = lineOf(element)
      .slice(1)
      .filter((part) => !part.matches('html, body'));
    for (const row of containers.filter((container) => container.matches(rows))) {
      const texts = textsIn(row);
      // The links of a menu are items too, and belong to no record.
      if (texts.length > 0 && !row.querySelector(`:is(${rows}) :is(${rows})`)?.contains(element))
        return { row: texts.slice(0, maxRowTexts), isInList: true };
      if (texts.length > 0) break;
    }
    let texts: string[] = [];
    for (const container of containers) {
      const wider = textsIn(container);
      if (wider.length > maxRowTexts && texts.length > 0) break;
      texts = wider.slice(0, maxRowTexts);
      if (texts.length >= enoughRowTexts || (texts.length > 0 && isRepeated(container))) break;
    }
    return { row: texts.length > 0 ? texts : undefined };
  }
}

function submitsForm(element: Element): boolean {
  const isButton = element instanceof HTMLButtonElement || element instanceof HTMLInputElement;
  return isButton && element.type === 'submit' && element.form !== null;
}

function isRepeated(element: Element): boolean {
  return [element.previousElementSibling, element.nextElementSibling].some(
    (sibling) =>
      sibling?.localName === element.localName && sibling.classList[0] === element.classList[0],
  );
}

/** A target for a text finds the innermost element that has it, which stands for its control. */
export function controlAround(element: Element): Element {
  if (isWidget(element)) return element;
  for (let part = parentOf(element), depth = 0; part && depth < 4; part = parentOf(part), depth++) {
    if (!isWidget(part)) continue;
    return collapse(part.textContent) === collapse(element.textContent) ? part : element;
  }
  return element;
}
