import { isCommonWord, patternsFor, type Redactor } from '@matinee/guard';
import { type FingerprintSets, ownTest } from '@matinee/heal';
import { expand, passwordSteps, type Script } from '@matinee/steps';
import type { Driver } from '../driver/driver.ts';
import type { Variables } from '../variables.ts';

/** What hides a password once it is known. */
export type PasswordSink = Pick<Redactor, 'addPassword' | 'addStartsOf'>;

/** Each is one more script in every page. */
const maxCovered = 20;

/** The passwords that a script can be seen to hold before it runs. */
export function passwordsIn(
  { test, subflows, fingerprints }: Script & { fingerprints?: FingerprintSets },
  variables: Variables,
): string[] {
  return Object.entries({ ...subflows, [ownTest]: test })
    .flatMap(([source, part]) => passwordSteps(part, fingerprints?.[source]))
    .flatMap(({ value = '' }) => {
      try {
        return variables.secretsIn(value).length > 0 ? [] : expand(value, variables.lookup);
      } catch {
        // A later step sets its variable.
        return [];
      }
    });
}

/** Treats what is typed into a password field as a secret, without changing how the run goes. */
export class Passwords {
  private readonly covered = new Set<string>();
  /** What was typed into other fields, as when a user's name is also the password. */
  private readonly open = new Set<string>();
  /** A password that `press` steps are spelling. */
  private pressed?: string;
  private coversFields = false;

  constructor(
    private readonly driver: Driver,
    private readonly sink?: PasswordSink,
  ) {}

  noteOpen(text: string): void {
    if (this.open.size < 1000) this.open.add(text);
  }

  /** For one that is expected, not typed. */
  hide(password: string): void {
    this.sink?.addPassword(password);
  }

  /** Call it before the first key. */
  async typing(password: string): Promise<void> {
    this.hide(password);
    // A cover over a word that the page shows for other reasons would fail a visual check.
    const isOwnWord = !isCommonWord(password) && !this.open.has(password);
    if (!isOwnWord || this.covered.has(password) || this.covered.size >= maxCovered)
      return this.coverFields();
    this.covered.add(password);
    await this.cover(patternsFor(password));
  }

  async pressing(before: string, key: string): Promise<void> {
    this.pressed = before + key;
    this.sink?.addPassword(this.pressed, before);
    this.sink?.addStartsOf(this.pressed);
    await this.coverFields();
  }

  async endPressing(): Promise<void> {
    const { pressed } = this;
    this.pressed = undefined;
    if (pressed !== undefined) await this.typing(pressed);
  }

  /** From now on, a password field that shows its text is painted over. */
  async coverFields(): Promise<void> {
    if (!this.coversFields) await this.cover([]);
  }

  private async cover(patterns: RegExp[]): Promise<void> {
    this.coversFields = true;
    // A browser that has gone fails the step by itself.
    await this.driver.cover?.start([], patterns).catch(() => {});
  }
}
