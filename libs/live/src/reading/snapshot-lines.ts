// Picks among the lines of a page's tree.
import type { Line } from '@matinee/replay';

export function linesWithin(lines: Line[], ref: string): Line[] {
  const start = lines.findIndex((line) => line.ref === ref);
  const depth = lines[start]?.depth;
  if (depth === undefined) throw new Error(`${ref} is not in the snapshot of this tab any more`);
  const end = lines.findIndex((line, index) => index > start && line.depth <= depth);
  return lines.slice(start, end < 0 ? undefined : end);
}

/** The lines that pass, each with the lines that it is nested in. */
export function linesLeadingTo(lines: Line[], passes: (line: Line) => boolean): Line[] {
  let needed = 0;
  const kept = lines.toReversed().filter((line) => {
    if (!passes(line) && line.depth >= needed) return false;
    needed = line.depth;
    return true;
  });
  return kept.toReversed();
}

/** Such as `e3-e7 e12`. */
export function refRanges(refs: string[]): string {
  const numbers = new Set(refs.map((ref) => Number(ref.slice(1))).toSorted((a, b) => a - b));
  return [...numbers]
    .filter((number) => !numbers.has(number - 1))
    .map((first) => {
      let last = first;
      while (numbers.has(last + 1)) last += 1;
      return last > first ? `e${first}-e${last}` : `e${first}`;
    })
    .join(' ');
}
