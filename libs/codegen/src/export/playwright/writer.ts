import { expand, generatedValue, type Script, secretBehind } from '@matinee/steps';
import type { HelperName } from './helpers/index.ts';
import { call, literal, member, quote, templateText } from './source.ts';

export const signInCaveat = (file: string): string =>
  `The sign-in isn't exported: keep it in ${file}. Playwright leaves out its sessionStorage.`;

/** Gathers what one exported file needs while its steps are written. */
export class Writer {
  readonly helpers = new Set<HelperName>();
  /** The function that each sub-flow becomes, by its id. */
  readonly flows = new Map<string, string>();
  /** Whether a step has read or set a variable. */
  usesVariables = false;

  constructor(
    readonly script: Script,
    readonly filePath: (reference: string) => string,
  ) {}

  /** A call to a helper, which is then part of the file. */
  helper(name: HelperName, ...parameters: (string | undefined)[]): string {
    this.helpers.add(name);
    return call(name, ...parameters);
  }

  /** A sign-in is a file already, or an id that needs one. */
  signInFile(id: string): string {
    return id.endsWith('.json') ? this.filePath(id) : `playwright/.auth/${id}.json`;
  }

  variables(): string {
    this.usesVariables = true;
    return 'vars';
  }

  variable(name: string): string {
    const secret = secretBehind(name);
    if (secret !== undefined) {
      const value = this.helper('secret', quote(secret));
      return name.startsWith('totp.') ? this.helper('oneTimeCode', value) : value;
    }
    if (generatedValue(name, { seed: '', now: new Date(0) }) !== undefined)
      return this.helper(name.startsWith('date.') ? 'date' : 'random', quote(name));
    return name === 'baseUrl' ? this.helper('baseUrl') : member(this.variables(), name);
  }

  /** The code for text with `{{variables}}`. */
  readonly text = (template: string): string => {
    // A mark that the text doesn't hold splits it into words and variables, in turn.
    let mark = '\u{E000}';
    while (template.includes(mark)) mark += '\u{E001}';
    const parts = expand(template, (name) => `${mark}${name}${mark}`).split(mark);
    if (parts.length === 1) return quote(parts.join(''));
    const [before, name = '', after] = parts;
    if (parts.length === 3 && !before && !after) return this.variable(name);
    const pieces = parts.map((part, index) =>
      index % 2 === 0 ? templateText(part) : `\${${this.variable(part)}}`,
    );
    return `\`${pieces.join('')}\``;
  };

  value(value: unknown): string | undefined {
    return literal(value, this.text);
  }

  regularExpression(source: string, flags = ''): string {
    return source.includes('{{') || /[^ -~]/.test(source)
      ? call('new RegExp', this.text(source), flags ? quote(flags) : undefined)
      : String(new RegExp(source, flags));
  }
}
