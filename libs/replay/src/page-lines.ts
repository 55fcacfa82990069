// A page's tree as lines of text. What the page says is always in quotes, so it can't pose as a ref.
import type { PageNode } from './driver/authoring.ts';

export interface Line {
  ref?: string;
  depth: number;
  text: string;
  isControl: boolean;
}

const maxText = 160;
const maxOptions = 20;
/** A reply has to fit into a model's context, as well as into one message. */
const maxCharacters = 40_000;

export function quoted(text: string): string {
  const rest = text.length - maxText;
  // The page's own script has already cut a very long text.
  const atLeast = text.endsWith('…') ? '+' : '';
  return rest > 20
    ? `${JSON.stringify(text.slice(0, maxText))}…${rest}${atLeast} more`
    : JSON.stringify(text);
}

function wordsFor({ role, name, hint, value, options, states = [] }: PageNode): string {
  const rest = (options?.length ?? 0) - maxOptions;
  return [
    role?.replaceAll(/[^\w-]/g, ''),
    name && quoted(name),
    hint && (/^[#.][\w-]{1,60}$/.test(hint) ? hint : ''),
    value && `=${quoted(value)}`,
    options &&
      `[${options.slice(0, maxOptions).map(quoted).join(',')}${rest > 0 ? `…${rest} more` : ''}]`,
    ...states,
  ]
    .filter(Boolean)
    .join(' ');
}

export function linesOf(tree: PageNode[], refOf?: (handle: string) => string): Line[] {
  const lines: Line[] = [];
  function add(node: PageNode, depth: number): void {
    const ref = node.handle === undefined ? undefined : refOf?.(node.handle);
    const text = ref ? `${ref} ${wordsFor(node)}` : wordsFor(node);
    lines.push({ ref, depth, text, isControl: node.isControl ?? false });
    for (const child of node.children ?? []) add(child, depth + 1);
  }
  for (const node of tree) add(node, 0);
  return lines;
}

/** As many as fit, and how many did. */
export function printed(lines: Line[], limit: number): { text: string; shown: number } {
  let room = maxCharacters;
  const shown = lines
    .slice(0, limit)
    .map(({ depth, text }) => ' '.repeat(depth) + text)
    .filter(({ length }) => (room -= length + 1) >= 0);
  return { text: shown.join('\n'), shown: shown.length };
}
