import { visibleText } from '../text.ts';
import { lineOf } from '../tree.ts';

const maxHeadings = 300;
const headings = 'h1, h2, h3, h4, h5, h6, legend, [role=heading]';
const dialogs = 'dialog, [role=dialog], [role=alertdialog]';
const titleBars = 'header, hgroup, [class*=header], [class*=heading], [class*=title]';

/** What a heading is about: its parent, past any wrappers that hold little else. */
function reachOf(heading: Element): Element | undefined {
  const own = heading.textContent.trim();
  return lineOf(heading)
    .slice(1)
    .find((part) => !part.matches(titleBars) && part.textContent.trim() !== own);
}

/** Finds the heading that an element stands under, in a page that doesn't change meanwhile. */
export class Outline {
  private readonly sections = [...document.querySelectorAll(headings)]
    .filter((heading) => heading.checkVisibility())
    .slice(0, maxHeadings)
    .map((heading) => ({ heading, reach: reachOf(heading) }));

  headingOf(element: Element): string | undefined {
    const line = lineOf(element);
    const around = new Set<Element | undefined>(line);
    const dialog = line.find((part) => part.matches(dialogs));
    const found = this.sections.findLast(
      ({ heading, reach }) =>
        around.has(reach) &&
        !around.has(heading) &&
        (dialog?.contains(heading) ?? true) &&
        heading.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    // A heading that is edited in place holds someone's input.
    if (found?.heading.matches(':read-write, :has(:read-write)')) return undefined;
    return found ? visibleText(found.heading).source : (dialog?.ariaLabel ?? undefined);
  }
}
