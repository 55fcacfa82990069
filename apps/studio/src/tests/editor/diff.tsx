import type { Test } from '@matinee/steps';
import { formatTest } from '@matinee/steps/text';
import { diffWordsWithSpace, structuredPatch } from 'diff';
import { type ReactElement, type ReactNode, useMemo } from 'react';
import { Muted } from '../../shared/text.tsx';
import classes from './editor.module.css';

const options = { timeout: 1000, context: 2 };

/** Marks the words of a line that its counterpart lacks. */
function marked(line: string, other: string | undefined): ReactNode {
  const parts =
    other === undefined ? undefined : diffWordsWithSpace(other, line, { maxEditLength: 30 });
  if (!parts) return line;
  return parts
    .filter(({ removed }) => !removed)
    .map(({ added, value }, index) => (added ? <mark key={index}>{value}</mark> : value));
}

function Hunk({ lines }: { lines: string[] }): ReactElement[] {
  return lines.map((line, index) => {
    const text = line.slice(1);
    const isRemoved = line.startsWith('-');
    if (!isRemoved && !line.startsWith('+')) return <div key={index}>{text}</div>;
    // Only a single line that replaces a single line is sure to be its counterpart.
    const first = isRemoved ? index : index - 1;
    const around = [-1, 0, 1, 2].map((offset) => lines[first + offset]?.[0] ?? ' ').join('');
    const other = around === ' -+ ' ? lines[isRemoved ? index + 1 : first]?.slice(1) : undefined;
    const Line = isRemoved ? 'del' : 'ins';
    return <Line key={index}>{marked(text, other)}</Line>;
  });
}

/** What differs between two tests, as lines of YAML. With no `from`, all of `to` is new. */
export function Diff({ from, to, label }: { from?: Test; to: Test; label: string }): ReactElement {
  const hunks = useMemo(
    () =>
      structuredPatch('', '', from ? formatTest(from) : '', formatTest(to), '', '', options)?.hunks,
    [from, to],
  );
  if (!hunks?.length)
    return <Muted>{hunks ? 'Nothing differs.' : 'They differ in too many places to show.'}</Muted>;
  return (
    <div className={classes.diff} role="group" aria-label={label}>
      {hunks.flatMap(({ lines, oldStart }, index) => [
        index > 0 && <hr key={`gap ${oldStart}`} />,
        <Hunk key={oldStart} lines={lines} />,
      ])}
    </div>
  );
}
