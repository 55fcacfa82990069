import { redacted } from './redacted.ts';

/** What one place in a page has said since typing began, such as one line of a script. */
interface Series {
  texts: Set<string>;
  /** How many of them came while keys were being pressed. */
  duringTyping: number;
  /** The keys that its texts name, and how many of the texts name one. */
  keys: Set<string>;
  withKey: number;
  /** What all of its texts begin and end with. */
  start: string;
  end: string;
  isEcho: boolean;
}

const maxText = 4000;
const maxTexts = 5000;
const minSeries = 3;

/** The words and signs of a text, with `KeyA`, `Digit1` and character codes also as their keys. */
function keysNamedIn(text: string): Set<string> {
  const plain = new URLSearchParams(`_=${text.replaceAll('&', ' ')}`).get('_') ?? text;
  const keys = (plain.match(/[\p{L}\p{N}]+/gu) ?? []).map((word) =>
    /^\d{2,3}$/.test(word) ? String.fromCodePoint(Number(word)) : word.replace(/^(Key|Digit)/, ''),
  );
  return new Set(keys.map((key) => key.toLowerCase()));
}

function sharedLength(a: string[], b: string[]): number {
  const differs = a.findIndex((unit, index) => unit !== b[index]);
  return differs < 0 ? a.length : differs;
}

/**
 * Recognises a page that logs or sends a secret key by key. No one message holds the secret, so it goes by
 * the series: one place says something new for each key. What differs within that series is hidden.
 */
export class KeystrokeLeaks {
  private series = new Map<string, Series>();
  private readonly seriesOf = new Map<string, Series[]>();
  private keys = new Set<string>();

  /** A person's first key is heard before it is known to be a secret's. */
  expect(values: string[]): void {
    this.keys = new Set(
      values
        .join('')
        .toLowerCase()
        .match(/[\p{L}\p{N}]/gu),
    );
    for (const series of this.series.values()) {
      Object.assign(series, { keys: new Set(), withKey: 0 });
      for (const text of series.isEcho ? [] : series.texts) this.judge(series, text);
    }
  }

  /** Forgets all but the echoes. */
  reset(): void {
    for (const [text, all] of this.seriesOf)
      if (!all.some(({ isEcho }) => isEcho)) this.seriesOf.delete(text);
    this.series = new Map();
    this.keys.clear();
  }

  hear(source: string, text: string, isTyping: boolean): void {
    if (text === '' || text.length > maxText) return;
    const series = this.series.get(source) ?? {
      texts: new Set<string>(),
      duringTyping: 0,
      keys: new Set<string>(),
      withKey: 0,
      start: text,
      end: text,
      isEcho: false,
    };
    if (series.texts.has(text) || this.seriesOf.size >= maxTexts) return;
    this.series.set(source, series);
    this.seriesOf.set(text, [...(this.seriesOf.get(text)?.slice(-10) ?? []), series]);
    series.texts.add(text);
    if (isTyping) series.duringTyping += 1;
    const { start, end } = series;
    const units = text.split('');
    series.start = start.slice(0, sharedLength(start.split(''), units));
    series.end = end.slice(
      end.length - sharedLength(end.split('').toReversed(), units.toReversed()),
    );
    if (!series.isEcho) this.judge(series, text);
  }

  /** Takes a whole message, address, header or body, exactly as it was heard. */
  hide(text: string): string {
    const series = this.seriesOf.get(text)?.find(({ isEcho }) => isEcho);
    if (!series) return text;
    if (series.texts.size === 1) return redacted;
    // Texts that grow key by key all begin with the first key.
    const start = series.start.replace(/(?<![\p{L}\p{N}%])[\p{L}\p{N}%]+$/u, '');
    const isApart = series.start.length + series.end.length <= text.length;
    return start + redacted + (isApart ? series.end.replace(/^[\p{L}\p{N}]+/u, '') : '');
  }

  private judge(series: Series, text: string): void {
    const { size } = this.keys;
    if (size === 0) return;
    const named = [...keysNamedIn(text)].filter((key) => this.keys.has(key));
    for (const key of named) series.keys.add(key);
    if (named.length > 0) series.withKey += 1;
    const most = Math.max(minSeries, Math.ceil(size / 2));
    series.isEcho =
      series.duringTyping >= most ||
      Math.min(series.keys.size, series.withKey) >= Math.min(size, most);
  }
}
