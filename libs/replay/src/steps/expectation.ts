import { addressContains, clip, collapse, containsWhole } from '@matinee/basics';
import { testPattern } from '../patterns.ts';
import { NotYet } from '../step-deadline.ts';
import { maxShown, quote } from '../wording.ts';

/** `contain` finds any part. `words` and `address` find whole words and whole segments. */
type Relation = 'be' | 'contain' | 'words' | 'address';

interface Fields {
  value?: string;
  matches?: string;
  not?: boolean;
}

/** The `value`, `matches` and `not` of an assertion. */
export class Expectation {
  readonly isNegated: boolean;
  private readonly value: string;
  private readonly pattern?: RegExp;

  /** With `isProse`, the white space of `value` is collapsed, as that of the page's text is. */
  constructor(
    { value = '', matches, not = false }: Fields,
    private readonly relation: Relation,
    isProse = false,
  ) {
    this.isNegated = not;
    this.value = isProse ? collapse(value) : value;
    this.pattern = matches === undefined ? undefined : new RegExp(matches);
    // Every text contains the empty one, so that would check nothing.
    if (this.value === '') this.relation = 'be';
  }

  /** Such as `not to contain "Error"`. */
  toString(): string {
    const wanted = this.pattern
      ? `match ${this.pattern}`
      : `${this.relation === 'be' ? 'be' : 'contain'} ${quote(this.value)}`;
    return `${this.isNegated ? 'not ' : ''}to ${wanted}`;
  }

  /** Whether a text is the one described, before `not` is applied. */
  async describes(text: string, edges?: number[]): Promise<boolean> {
    const { pattern, relation, value, isNegated } = this;
    if (pattern) return testPattern(pattern, text);
    if (relation === 'be') return text === value;
    // A check for absence is harder to pass if it also finds a part of a word.
    if (relation === 'address') return addressContains(text, value, isNegated);
    return relation === 'words' && !isNegated
      ? containsWhole(text, value, edges)
      : text.includes(value);
  }

  /** `other` is another form of the same text, which counts as well. */
  async check(actual: string, other = actual, edges?: number[]): Promise<NotYet | undefined> {
    const isDescribed =
      (await this.describes(actual, edges)) ||
      (other !== actual &&
        (await this.describes(other, other.length === actual.length ? edges : [])));
    if (isDescribed !== this.isNegated) return undefined;
    const expected = `${this.isNegated ? 'not ' : ''}${this.pattern ?? this.value}`;
    return new NotYet(
      actual === '' ? 'it is empty' : `it is ${quote(actual)}${this.hintFor(actual)}`,
      {
        expected,
        actual: clip(actual, 2000),
      },
    );
  }

  private hintFor(actual: string): string {
    const { pattern, relation, value, isNegated } = this;
    if (pattern || isNegated || relation === 'be' || !actual.includes(value)) return '';
    const where =
      relation === 'address'
        ? "a longer segment or a parameter's value"
        : 'a longer word or number';
    return `, which has that only inside ${where}. To find any part, use "matches" in place of "value"`;
  }
}

/** The value at a dotted path, such as `items.0.id`. */
export function atJsonPath(json: string, path: string): { value: unknown } | NotYet {
  let value: unknown;
  try {
    // A long id would lose digits as a number. An unclosed string counts, or each quote in it would be tried.
    const exact = !/\d{16}/.test(json)
      ? json
      : json.replaceAll(
          /"[^"\\]*(?:\\[^][^"\\]*)*"?|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g,
          (token) => (token.startsWith('"') ? token : `"${token}"`),
        );
    value = JSON.parse(exact.replace(/^\uFEFF/, ''));
  } catch {
    return new NotYet(`its body is not JSON: ${quote(json)}`);
  }
  for (const part of path.split('.')) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, part))
      return new NotYet(`its body has no ${path}: ${clip(json, maxShown)}`);
    value = (value as Record<string, unknown>)[part];
  }
  return { value };
}
