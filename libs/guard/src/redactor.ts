import { redactAddressesIn } from './address-redaction.ts';
import { Literals, type Span } from './literals.ts';
import { redacted } from './redacted.ts';
import { minStart, patternsFor, startPatternsFor, wordPatternsFor } from './spellings.ts';
import { redactQuotedTokens } from './tokens.ts';

/** Below this length a text that holds a password does so by chance. */
const minPassword = 3;
/** Each costs a few passes over every text. Further ones are found in fewer spellings, in one pass. */
const maxPasswords = 50;

/** A password such as "admin" is also a word that pages, targets and addresses have for other reasons. */
export const isCommonWord = (password: string): boolean =>
  password.length < 6 ||
  /^(\p{L}\p{Ll}{0,8}|\p{Lu}{1,9}|\d{1,6}|[Aa]dministrator)$/u.test(password);

/** Sign-in pages have these words whatever the password is, so a name that holds one gives nothing away. */
const signInWord = /^(admin(istrator)?|pass(word)?|secret|test|user|demo|guest|root|login)$/i;

function* matchesOf(patterns: RegExp[], text: string): Generator<Span> {
  for (const pattern of patterns) {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      yield [match.index, pattern.lastIndex];
      // The pieces of a long value can overlap.
      pattern.lastIndex = match.index + Math.ceil(match[0].length / 2);
    }
  }
}

/** Takes the values of secrets out of whatever leaves a run. */
export class Redactor {
  private readonly patterns = new Map<string, RegExp[]>();
  private readonly passwords = new Map<string, RegExp[]>();
  /** What would spoil names and structure, and so is hidden only in messages. */
  private readonly words = new Map<string, RegExp[]>();
  private readonly tokens = new Literals();

  constructor(values: Iterable<string> = []) {
    for (const value of values) this.add(value);
  }

  /** Those of secrets, without passwords and tokens. */
  get values(): string[] {
    return [...this.patterns.keys()];
  }

  /** What finds the values in any encoding, for code that has to look elsewhere. */
  get expressions(): RegExp[] {
    return [...this.patterns.values()].flat();
  }

  /** One that can learn more without changing this. */
  copy(): Redactor {
    const copy = new Redactor();
    for (const kind of ['patterns', 'passwords', 'words'] as const)
      for (const [value, patterns] of this[kind]) copy[kind].set(value, patterns);
    for (const token of this.tokens.values) copy.tokens.add(token);
    return copy;
  }

  add(value: string): void {
    if (value.trim() && !this.patterns.has(value)) this.patterns.set(value, patternsFor(value));
  }

  /** What was typed into a password field. `start` is what had been typed of it before. */
  addPassword(value: string, start = ''): void {
    for (const known of [this.passwords, this.words]) known.delete(start);
    if (value.trim().length < minPassword || this.patterns.has(value)) return;
    const isCommon = isCommonWord(value);
    const known = isCommon ? this.words : this.passwords;
    if (known.has(value)) return;
    if (known.size >= maxPasswords) this.tokens.add(value);
    else known.set(value, isCommon ? wordPatternsFor(value) : patternsFor(value));
  }

  /** A credential that an app gave out. There can be thousands. */
  addToken(value: string): void {
    this.tokens.add(value);
  }

  /** Hides any start of a secret or a password too. */
  addStartsOf(value: string): void {
    if (this.passwords.has(value)) this.words.set(value, startPatternsFor(value));
    else if (this.patterns.has(value) || !isCommonWord(value))
      this.patterns.set(value, [...patternsFor(value), ...startPatternsFor(value)]);
  }

  text(text: string): string {
    return this.isEmpty ? text : this.pieces([text]).join('');
  }

  /** Whether a field with this text could be in the middle of taking a secret or a password. */
  isStart(text: string): boolean {
    const known = [this.patterns, this.passwords, this.words].flatMap((kind) => [...kind.keys()]);
    return text.length > 1 && known.some((value) => value.startsWith(text));
  }

  /** For what names an element, which a later run has to find as it is. */
  readonly name = (text: string): string => {
    if (this.isEmpty) return text;
    const own = [...this.patterns].flatMap(([value, all]) => (signInWord.test(value) ? [] : all));
    return this.pieces([text], own).join('');
  };

  /** For what a page or a step says. Also hides common words that were passwords, and credentials in addresses, bodies and cookies. */
  readonly message = (text: string): string => {
    const words = [...this.words.values()].flat();
    const isEmpty = this.isEmpty && words.length === 0;
    const rest = isEmpty ? text : this.pieces([text], [...this.expressions, ...words]).join('');
    return redactQuotedTokens(redactAddressesIn(rest));
  };

  /** Redacts text that comes in pieces, such as the nodes of a page, where a value can span several. */
  pieces(pieces: string[], patterns = this.expressions): string[] {
    const whole = pieces.join('');
    const spans = this.spansIn(whole, patterns);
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
  deep<Value>(
    value: Value,
    kept?: ReadonlySet<string>,
    as: 'text' | 'name' | 'message' = 'text',
  ): Value {
    if ((this.isEmpty && as !== 'message') || value === undefined) return value;
    return JSON.parse(JSON.stringify(value), (name, inner: unknown) =>
      typeof inner === 'string' && !kept?.has(name) ? this[as](inner) : inner,
    ) as Value;
  }

  private get isEmpty(): boolean {
    return this.patterns.size + this.passwords.size + this.tokens.size === 0;
  }

  /** Every value is looked for in the original, so that hiding one never breaks up another. */
  private spansIn(text: string, given: RegExp[]): Span[] {
    const patterns = [given, ...this.passwords.values()].flat();
    const found = [
      ...matchesOf(patterns, text),
      ...this.tokens.spansIn(text),
      ...this.cutSpans(text),
    ].toSorted(([a], [b]) => a - b);
    const merged: Span[] = [];
    for (const span of found) {
      const last = merged.at(-1);
      if (last && span[0] <= last[1]) last[1] = Math.max(last[1], span[1]);
      else merged.push(span);
    }
    return merged;
  }

  /** A message that was shortened with "…" can end in the first part of a value. */
  private *cutSpans(text: string): Generator<Span> {
    for (const { index: end } of text.matchAll(/…/g)) {
      for (const value of [...this.patterns.keys(), ...this.passwords.keys()]) {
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
