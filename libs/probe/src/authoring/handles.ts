// Lets a caller come back to an element that it was shown, and never leads it to another.
import { collapse } from '@matinee/basics';
import { cachedPerRead } from '../read-cache.ts';
import { descendantsOf, lineOf } from '../tree.ts';
import { isRow } from './queries.ts';
import { newId } from './report.ts';
import { isWidget, nameOf, roleOf } from './subjects.ts';

/** Apps reuse an element for another row or another command, so what it stood for is kept too. */
interface Held {
  element: WeakRef<Element>;
  calling: string;
  /** Only where its name alone doesn't tell it from others. */
  company?: string;
}

const maxHandles = 20_000;
const held = new Map<string, Held>();
const handles = new WeakMap<Element, string>();

const callingOf = (element: Element): string =>
  isWidget(element) ? `${roleOf(element)} ${nameOf(element)}` : '';

const wordsOf = cachedPerRead((element: Element): string =>
  collapse(element.textContent.slice(0, 1000)),
);

/** What its row says, or else the nearest container that says more than it does. */
function companyOf(element: Element): string {
  const line = lineOf(element);
  const own = wordsOf(element);
  const saysMore = (container: Element): boolean => wordsOf(container) !== own;
  const row = line.find((part) => isRow(part) && (saysMore(part) || !isWidget(element)));
  return wordsOf(row ?? line.find(saysMore) ?? element);
}

function isUnchanged({ calling, company }: Held, element: Element): boolean {
  return (
    calling === callingOf(element) && (company === undefined || company === companyOf(element))
  );
}

/** Gives out handles for a page that doesn't change meanwhile. */
export class Handles {
  private callings?: Map<string, number>;

  of(element: Element): string {
    const known = handles.get(element) ?? '';
    const earlier = held.get(known);
    const isKept = earlier !== undefined && isUnchanged(earlier, element);
    const handle = isKept ? known : newId();
    handles.set(element, handle);
    held.delete(handle);
    held.set(handle, isKept ? earlier : this.hold(element));
    for (const oldest of held.keys()) {
      if (held.size <= maxHandles) break;
      held.delete(oldest);
    }
    return handle;
  }

  private hold(element: Element): Held {
    const calling = callingOf(element);
    const row = lineOf(element).find(isRow);
    // An item of a menu is all that its row holds, and its name says which it is.
    const isInRecord = row !== undefined && (!calling || wordsOf(row) !== wordsOf(element));
    const company = isInRecord || this.countOf(calling) > 1 ? companyOf(element) : undefined;
    return { element: new WeakRef(element), calling, company };
  }

  private countOf(calling: string): number {
    if (!this.callings) {
      this.callings = new Map();
      for (const element of descendantsOf(document.documentElement)) {
        const each = callingOf(element);
        if (each) this.callings.set(each, (this.callings.get(each) ?? 0) + 1);
      }
    }
    return this.callings.get(calling) ?? 0;
  }
}

/** Gives nothing for a handle of another document. */
export function elementBehind(handle: string): Element | 'gone' | 'changed' | undefined {
  const known = held.get(handle);
  if (!known) return undefined;
  const element = known.element.deref();
  if (!element?.isConnected) return 'gone';
  return isUnchanged(known, element) ? element : 'changed';
}
