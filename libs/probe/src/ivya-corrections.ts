// build.js makes ivya call these, so that its roles, names and boxes are right, and are found sooner.
import { cachedPerRead } from './read-cache.ts';

export { cachedPerRead };
export { labelElementsOf } from './labels.ts';
export { elementsByRole } from './role-index.ts';
export { isStraightLine } from './svg.ts';

/** ivya's own lasts for one query, and naming an element takes many. */
export const textCacheOf = cachedPerRead(() => new Map<Node, unknown>());

const hasContent = (cell: Element | null): boolean =>
  cell?.tagName === 'TD' && (cell.textContent.trim() !== '' || cell.children.length > 0);

export function headerRole(cell: Element): string | null {
  const scope = cell.getAttribute('scope');
  if (scope === 'col' || scope === 'colgroup') return 'columnheader';
  if (scope === 'row' || scope === 'rowgroup') return 'rowheader';
  const { previousElementSibling: previous, nextElementSibling: next } = cell;
  if (!previous && !next)
    return (cell.closest('table')?.rows.length ?? 2) > 1 ? 'columnheader' : null;
  return hasContent(previous) || hasContent(next) ? 'rowheader' : 'columnheader';
}

/** The text of `::before` or `::after`. In `content: "★" / "Favourite"` it follows the slash. */
export function pseudoText(style: CSSStyleDeclaration | undefined): string {
  // Each property of a pseudo-element that isn't there is computed afresh, and most aren't there.
  const content = style?.content ?? '';
  if (!content.includes('"')) return '';
  if (!style || style.display === 'none' || style.visibility === 'hidden') return '';
  const tokens: string[] =
    content.match(/[\w-]+\((?:"(?:\\.|[^"\\])*"|[^)])*\)|"(?:\\.|[^"\\])*"|\//g) ?? [];
  const text = tokens
    .slice(tokens.indexOf('/') + 1)
    .filter((token) => token.startsWith('"'))
    .map((token) => token.slice(1, -1).replaceAll(/\\(["\\])/g, '$1'))
    .join('');
  return text !== '' && style.display !== 'inline' ? ` ${text} ` : text;
}
