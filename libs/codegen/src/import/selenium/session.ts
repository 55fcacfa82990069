import { escapeTemplate, type Step, type TargetQuery, variables } from '@matinee/steps';
import { type Draft, Unsupported } from '../draft.ts';
import { attributeSelector, cssTarget, firstMatch, rank } from '../selectors.ts';
import { backslashBeforeVariable, type Piece, plainText, templateOf } from '../text.ts';
import { linkLocator, linkWith } from './links.ts';
import type { Command } from './schema.ts';

/** Matinee's variables are all text, so a script has to be told what one was. */
export type Kind = 'text' | 'json' | 'unknown';

const reference = /\$\{([^{}]*)\}/;

function queryOf(locator: string): TargetQuery | undefined {
  if (/^\(*\.?\//.test(locator)) return { css: `xpath=${locator}` };
  const [, strategy, value = ''] = /^(\w+)=(.+)$/s.exec(locator) ?? [];
  switch (strategy) {
    case 'id':
      return { css: /^[A-Za-z][\w-]*$/.test(value) ? `#${value}` : attributeSelector('id', value) };
    case 'name':
      return { css: attributeSelector('name', value) };
    case 'css':
      return cssTarget(value);
    case 'xpath':
      return { css: locator };
    case 'link':
    case 'linkText':
    case 'partialLinkText':
      return linkWith(value, { isWhole: strategy !== 'partialLinkText' });
    default:
      return undefined;
  }
}

/** What one command leaves for the next: variables, and the frame that is selected. */
export class Session {
  frame?: TargetQuery;
  /** Inside a loop, a variable can be set more than once. */
  loops = 0;
  /** The step for the latest `mouseOut`. */
  lastMoveAway?: Step;
  private readonly kinds = new Map<string, Kind>();
  private readonly constants = new Map<string, string>();

  constructor(readonly draft: Draft) {}

  /** Declares that a step sets a variable, and gives its name. */
  set(name: string, kind: Kind = 'text'): string {
    if (name === 'baseUrl' || name !== name.trim() || !variables.safeParse({ [name]: '' }).success)
      throw new Unsupported(`"${name}" can't be the name of a variable`);
    this.kinds.set(name, kind);
    this.constants.delete(name);
    return name;
  }

  store(name: string, source: string): void {
    const { settings } = this.draft;
    const text = plainText(this.text(source));
    const isFirst = !this.kinds.has(name) && this.loops === 0;
    if (text !== undefined && isFirst) {
      const value = this.draft.stored(escapeTemplate(text), name);
      (settings.vars ??= {})[this.set(name)] = value;
    } else {
      const script = this.textInScript(source);
      this.draft.add({ type: 'evaluate', script, as: this.set(name) });
    }
    if (text !== undefined && this.loops === 0) this.constants.set(name, text);
  }

  /** What to type. A stored password becomes a secret where it is stored. */
  typed(source: string, clues: string): string {
    const { vars = {} } = this.draft.settings;
    const name = /^\$\{([^{}]*)\}$/.exec(source)?.[1];
    if (name !== undefined && Object.hasOwn(vars, name))
      vars[name] = this.draft.typed(vars[name] ?? '', clues);
    return this.draft.typed(this.text(source), clues);
  }

  private pieces(source: string): Piece[] {
    return source.split(reference).map((part, index) => {
      if (index % 2 === 0) return part;
      if (!this.kinds.has(part)) throw new Unsupported(`No step before it sets \${${part}}`);
      return { variable: part };
    });
  }

  text(source: string): string {
    const template = templateOf(this.pieces(source));
    if (template === undefined) throw new Unsupported(backslashBeforeVariable);
    return template;
  }

  /** Text that has to be known before the test runs. */
  constant(source: string): string {
    const parts = this.pieces(source).map((piece) =>
      typeof piece === 'string' ? piece : this.constants.get(piece.variable),
    );
    if (parts.includes(undefined)) throw new Unsupported('It depends on a value from the run');
    return parts.join('');
  }

  /** An expression that gives the text. */
  textInScript(source: string): string {
    const parts = this.pieces(source)
      .filter(Boolean)
      .map((piece) => (typeof piece === 'string' ? JSON.stringify(piece) : read(piece.variable)));
    return parts.join(' + ') || '""';
  }

  refuseFrame(): void {
    if (this.frame) throw new Unsupported("A script can't run in a frame");
  }

  /** The body of a function, as an expression. */
  script(source: string): string {
    this.refuseFrame();
    const parts = this.pieces(source).map((piece) => {
      if (typeof piece === 'string') return piece;
      const kind = this.kinds.get(piece.variable);
      if (kind === 'unknown')
        throw new Unsupported(
          `Variables are text, and \${${piece.variable}} may be something else`,
        );
      return kind === 'json' ? `JSON.parse(${read(piece.variable)})` : read(piece.variable);
    });
    const body = parts.join('').trim();
    const expression = /^return ([^;\n]+);?$/.exec(body)?.[1];
    return expression === undefined || expression.includes('//')
      ? `(async () => {\n${body}\n})()`
      : expression;
  }

  /** All that a locator matches. */
  matches(locator: string): TargetQuery {
    const query = queryOf(this.text(locator));
    if (!query) throw new Unsupported('Its locator is of no known kind');
    return { ...query, frame: this.frame };
  }

  /** All that a locator may match, as a link's hidden words or its capitals could fake its absence. */
  candidates(locator: string): TargetQuery {
    const hasText = linkLocator.exec(this.text(locator))?.[2];
    return hasText === undefined
      ? this.matches(locator)
      : { css: 'a >> visible=true', hasText, frame: this.frame };
  }

  /** The element of a command, by the best of the locators that were recorded for it. */
  element(command: Command): TargetQuery {
    // A check may be about to compare or read the text that would find a link.
    const readsText = command.command.endsWith('Text');
    const best = recordedLocators(command)
      .filter((other) => !readsText || !linkLocator.test(other))
      .flatMap((other) => queryOf(escapeTemplate(other)) ?? [])
      .reduce((a, b) => (rank(b) < rank(a) ? b : a), this.matches(command.target));
    return firstMatch({ ...best, frame: this.frame });
  }
}

const read = (name: string): string =>
  /^[A-Za-z_]\w*$/.test(name) ? `vars.${name}` : `vars[${JSON.stringify(name)}]`;

/** Once someone has typed another locator, the recorded ones may be those of another element. */
export function recordedLocators({ target, targets, fallbackTargets }: Command): string[] {
  const recorded = (targets ?? fallbackTargets ?? []).flatMap(([locator]) => locator ?? []);
  return recorded.includes(target) ? recorded : [];
}
