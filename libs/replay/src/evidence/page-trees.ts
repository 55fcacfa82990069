import type { Redactor } from '@matinee/guard';
import type { PageNode } from '../driver/authoring.ts';
import type { Driver } from '../driver/driver.ts';
import { namedElements } from '../driver/element.ts';
import { linesOf, printed } from '../page-lines.ts';
import { unlessAborted } from '../time-limit.ts';

const waitMs = 5000;
/** A run goes on after a soft failure, so it can have many. */
const maxTrees = 5;
const maxLines = 2000;

/** For an engine that has no layout to tell a page's parts by. */
async function readFlat(driver: Driver): Promise<PageNode[]> {
  const finding = await driver.find(namedElements, { limit: maxLines, purpose: 'list' });
  return (finding.state === 'found' ? finding.visible : []).flatMap(({ role, name, enabled }) =>
    role && name ? { role, name, states: enabled ? [] : ['disabled'] } : [],
  );
}

const allNodes = (nodes: PageNode[]): PageNode[] =>
  nodes.flatMap((node) => [node, ...allNodes(node.children ?? [])]);

/** The page's accessibility tree at each failure, in the form in which MCP shows a page. */
export class PageTrees {
  private readonly trees: { heading: string; nodes: PageNode[] }[] = [];

  constructor(
    private readonly driver: Driver,
    private readonly redactor: Redactor,
  ) {}

  async take(heading: string): Promise<void> {
    const { driver, trees } = this;
    if (trees.length >= maxTrees || driver.lost.aborted) return;
    const limit = AbortSignal.timeout(waitMs);
    const nodes = await unlessAborted(driver.authoring?.tree() ?? readFlat(driver), limit).catch(
      (error: unknown) => Promise.reject(limit.aborted ? new Error("it didn't answer") : error),
    );
    trees.push({ heading, nodes });
  }

  /** Call it as the run ends, since a later step can make a password known. */
  print(clean: (text: string) => string): string {
    const sections = this.trees.map(({ heading, nodes }) => {
      this.hideIn(allNodes(nodes), clean);
      const lines = linesOf(nodes);
      const { text, shown } = printed(lines, maxLines);
      const rest = shown < lines.length ? `… and ${lines.length - shown} more lines\n` : '';
      return `# ${clean(heading)}\n${text || 'The page shows nothing.'}\n${rest}`;
    });
    return sections.join('\n');
  }

  /** Before anything is quoted or cut, after which a secret would no longer be known. */
  private hideIn(nodes: PageNode[], clean: (text: string) => string): void {
    // A secret can be spread over several fields, as over the boxes for a code.
    const values = this.redactor.pieces(nodes.map(({ value = '' }) => value));
    for (const [index, node] of nodes.entries()) {
      node.value &&= clean(values[index] ?? '');
      node.name &&= clean(node.name);
      node.hint &&= clean(node.hint);
      node.options &&= node.options.map(clean);
    }
  }
}
