// build.js makes ivya call these, so that roles and names agree with Playwright's.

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
  if (!style || style.display === 'none' || style.visibility === 'hidden') return '';
  const tokens: string[] =
    style.content.match(/[\w-]+\((?:"(?:\\.|[^"\\])*"|[^)])*\)|"(?:\\.|[^"\\])*"|\//g) ?? [];
  const text = tokens
    .slice(tokens.indexOf('/') + 1)
    .filter((token) => token.startsWith('"'))
    .map((token) => token.slice(1, -1).replaceAll(/\\(["\\])/g, '$1'))
    .join('');
  return text !== '' && style.display !== 'inline' ? ` ${text} ` : text;
}
