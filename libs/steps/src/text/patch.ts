import { Document, isCollection, isNode, isScalar, parseAllDocuments, Scalar, visit } from 'yaml';

export interface Patch {
  /** Which of the text's tests, from 0. */
  test: number;
  path: (string | number)[];
  value: unknown;
}

function flowText(value: unknown): string {
  const document = new Document(value, { flow: true });
  visit(document, {
    Scalar(_key, node) {
      if (/\{\{|\n/.test(String(node.value))) node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }).trim();
}

function commentsIn(node: unknown): string[] {
  const comments: (string | null | undefined)[] = [];
  if (isCollection(node))
    visit(node, {
      Node(_key, inner) {
        if (inner !== node) comments.push(inner.commentBefore, inner.comment);
      },
    });
  return comments.flatMap((comment) => comment?.split('\n') ?? []);
}

/**
 * Replaces values in YAML or JSON, and leaves every other character as it is. A value that an alias
 * or a merge supplies is not replaced, so the caller must check what the text now says.
 */
export function patchText(text: string, patches: Patch[], isJson: boolean): string {
  const documents = parseAllDocuments(text, { logLevel: 'silent' }).filter(
    ({ contents }) => !isScalar(contents) || contents.source,
  );
  const edits = patches.flatMap(({ test, path, value }) => {
    const node = documents[test]?.getIn(path, true);
    if (!isNode(node) || !node.range) return [];
    const [start, end] = node.range;
    const old = text.slice(start, end);
    const isBlock = isCollection(node) && !node.flow;
    // The comments within a block move to the end of its one line.
    const comments = isBlock
      ? commentsIn(node).filter((comment) => old.includes(`#${comment}`))
      : [];
    const written = isJson ? JSON.stringify(value) : flowText(value);
    const ending = old.slice(old.trimEnd().length);
    return { start, end, text: [written, ...comments].join(' #') + ending };
  });
  return edits
    .toSorted((a, b) => b.start - a.start)
    .reduce((sofar, edit) => sofar.slice(0, edit.start) + edit.text + sofar.slice(edit.end), text);
}
