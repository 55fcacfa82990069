import { minStart, patternsFor, startPatternsFor } from './spellings.ts';

export const redacted = '[redacted]';

type Span = [start: number, end: number];

/** Takes the values of secrets out of whatever leaves a run. */
export class Redactor {
  private readonly patterns = new Map<string, RegExp[]>();

  constructor(values: Iterable<string> = []) {
    for (const value of values) this.add(value);
  }

  get values(): string[] {
    return [...this.patterns.keys()];
  }

  /** What finds the values in any encoding, for code that has to look elsewhere. */
  get expressions(): RegExp[] {
    return [...this.patterns.values()].flat();
  }

  add(value: string): void {
    if (value.trim() && !this.patterns.has(value)) this.patterns.set(value, patternsFor(value));
  }

  /** Hides any start of a value too. */
  addStartsOf(value: string): void {
    if (value.trim()) this.patterns.set(value, [...patternsFor(value), ...startPatternsFor(value)]);
  }

  text(text: string): string {
    return this.patterns.size === 0 ? text : this.pieces([text]).join('');
  }

  /** Redacts text that comes in pieces, such as the nodes of a page, where a value can span several. */
  pieces(pieces: string[]): string[] {
    const whole = pieces.join('');
    const spans = this.spansIn(whole);
    let next = 0;
    let done = 0;
    return pieces.map((piece) => {
      const end = done + piece.length;
      let result = '';
      for (let span = spans[next]; span && span[0] < end; span = spans[++next]) {
        if (span[0] >= done) result += whole.slice(done, span[0]) + redacted;
        done = Math.min(span[1], end);
        if (span[1] > end) break;
      }
      result += whole.slice(done, end);
      done = end;
      return result;
    });
  }

  /** A copy of JSON data, with every string redacted but those in `kept` fields. The names of fields stay. */
  deep<Value>(value: Value, kept?: ReadonlySet<string>): Value {
    if (this.patterns.size === 0 || value === undefined) return value;
    return JSON.parse(JSON.stringify(value), (name, inner: unknown) =>
      typeof inner === 'string' && !kept?.has(name) ? this.text(inner) : inner,
    ) as Value;
  }

  /** Every value is looked for in the original, so that hiding one never breaks up another. */
  private spansIn(text: string): Span[] {
    const found = [...this.wholeSpans(text), ...this.cutSpans(text)].toSorted(([a], [b]) => a - b);
    const merged: Span[] = [];
    for (const span of found) {
      const last = merged.at(-1);
      if (last && span[0] <= last[1]) last[1] = Math.max(last[1], span[1]);
      else merged.push(span);
    }
    return merged;
  }

  private *wholeSpans(text: string): Generator<Span> {
    for (const pattern of this.expressions) {
      pattern.lastIndex = 0;
      for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
        yield [match.index, pattern.lastIndex];
        // The pieces of a long value can overlap.
        pattern.lastIndex = match.index + Math.ceil(match[0].length / 2);
      }
    }
  }

  /** A message that was shortened with "…" can end in the first part of a value. */
  private *cutSpans(text: string): Generator<Span> {
    for (const { index: end } of text.matchAll(/…/g)) {
      for (const value of this.patterns.keys()) {
        const near = text.slice(Math.max(0, end - value.length - 20), end);
        for (const form of [
          value,
          JSON.stringify(value).slice(1, -1),
          encodeURI(value.replaceAll(/\p{Cs}/gu, '')),
        ]) {
          const head = form.slice(0, minStart);
          let at = head ? near.indexOf(head) : -1;
          while (at >= 0 && !form.startsWith(near.slice(at))) at = near.indexOf(head, at + 1);
          if (at >= 0) yield [end - near.length + at, end];
        }
      }
    }
  }
}
