export type Span = [start: number, end: number];

/** Shorter values turn up by chance. */
const minLiteral = 8;
const maxLiteral = 8192;
const slots = 2 ** 16;

/** Each character leaves the hash after `minLiteral` more have come. */
const roll = (hash: number, code: number): number => ((hash << 2) ^ code) & (slots - 1);

/** Finds any number of exact values in one pass over a text. */
export class Literals {
  readonly values = new Set<string>();
  /** By their last characters, since many tokens begin alike. */
  private readonly lengths = new Map<string, Set<number>>();
  private readonly mayEnd = new Uint8Array(slots);

  get size(): number {
    return this.values.size;
  }

  /** Also as an address or JSON would spell it. */
  add(value: string): void {
    if (value.length < minLiteral || value.length > maxLiteral) return;
    const inAddress = encodeURIComponent(value.replaceAll(/\p{Cs}/gu, ''));
    for (const form of [value, inAddress, JSON.stringify(value).slice(1, -1)]) {
      const end = form.slice(-minLiteral);
      this.values.add(form);
      this.lengths.set(end, (this.lengths.get(end) ?? new Set<number>()).add(form.length));
      this.mayEnd[end.split('').reduce((hash, unit) => roll(hash, unit.charCodeAt(0)), 0)] = 1;
    }
  }

  spansIn(text: string): Span[] {
    const spans: Span[] = [];
    if (this.values.size === 0) return spans;
    for (let end = 1, hash = 0; end <= text.length; end++) {
      hash = roll(hash, text.charCodeAt(end - 1));
      if (this.mayEnd[hash] === 0 || end < minLiteral) continue;
      for (const length of this.lengths.get(text.slice(end - minLiteral, end)) ?? [])
        if (length <= end && this.values.has(text.slice(end - length, end)))
          spans.push([end - length, end]);
    }
    return spans;
  }
}
