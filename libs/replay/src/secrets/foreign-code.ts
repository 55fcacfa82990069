import type { Driver } from '../driver/driver.ts';
import type { PageLocation } from '../driver/facets.ts';
import { StepFailure } from '../failure.ts';
import type { BoundSecret } from '../variables.ts';

export const boundRefusal = ({ name, origins }: BoundSecret, rule: string): StepFailure =>
  new StepFailure(`The secret ${name} is bound to ${origins.join(' and ')}, so ${rule}`);

/** How a live session opens a tab. It leaves nothing behind. */
const opensTab = /^void window\.open\("(\/|https?:\/\/)[^"\\]*"\)$/;

/** Knows where code of the test's author, and not of the app, may be running. */
export class ForeignCode {
  /** For each origin where a script has run: its documents, and the tabs that were within its reach. */
  private readonly scripted = new Map<string, { documents: Set<string>; tabs: Set<string> }>();
  /** A rule that gave a document to an origin, or under `undefined`, a script to any. */
  private readonly ruled = new Map<string | undefined, string>();
  private hasLastingScript = false;

  constructor(private readonly driver: Driver) {}

  get tab(): string | undefined {
    return this.driver.tabs?.list().find(({ current }) => current)?.id;
  }

  isOpen(tab: string | undefined): boolean {
    return this.driver.tabs?.list().some(({ id }) => id === tab) ?? false;
  }

  /** Gives nothing for a tab that has closed, or is another user's. */
  async inTab<Value>(
    id: string | undefined,
    work: () => Promise<Value>,
  ): Promise<Value | undefined> {
    const { tab: current, driver } = this;
    if (id === current || id === undefined || current === undefined) return work();
    if (!this.isOpen(id)) return undefined;
    await driver.tabs?.switchTo(id);
    try {
      return await work();
    } finally {
      await driver.tabs?.switchTo(current);
    }
  }

  noteScript({ document }: PageLocation, script: string): void {
    if (!document || opensTab.test(script)) return;
    const reach = this.scripted.get(document.origin) ?? { documents: new Set(), tabs: new Set() };
    this.scripted.set(document.origin, reach);
    reach.documents.add(document.id);
    for (const { id, current } of this.driver.tabs?.list() ?? []) if (!current) reach.tabs.add(id);
  }

  noteLastingScript(): void {
    this.hasLastingScript = true;
  }

  noteRule(rule: string, origin: string | undefined): void {
    this.ruled.set(origin, rule);
  }

  /** Whether such code has been at an origin at any time. */
  hasRunAt(origin: string): boolean {
    const { hasLastingScript, scripted, ruled } = this;
    return hasLastingScript || scripted.has(origin) || ruled.has(origin) || ruled.has(undefined);
  }

  /** Refuses a secret for a field of this origin, if such code could listen to its keys. */
  async refuseFor(secret: BoundSecret, origin: string | undefined): Promise<void> {
    if (origin === undefined) return;
    const refused = (where: string): StepFailure => boundRefusal(secret, `it isn't typed ${where}`);
    if (this.hasLastingScript) throw refused('in a session that has run DevTools scripts');
    const rule = this.ruled.get(origin) ?? this.ruled.get(undefined);
    if (rule !== undefined)
      throw refused(`after ${rule} has given the page a script or a document. Block that instead`);
    const reach = this.scripted.get(origin);
    if (!reach) return;
    const page = await this.driver.navigation?.location();
    if (!page?.document || reach.documents.has(page.document.id))
      throw refused(
        'into a page where a script of the test has run. Add a reload step before this one',
      );
    const isWithinReach = this.driver.tabs
      ?.list()
      .some(({ id, url, current, isPopUp }) =>
        current
          ? isPopUp || reach.tabs.has(id)
          : isPopUp && [origin, 'null'].includes(URL.parse(url)?.origin ?? 'null'),
      );
    if (isWithinReach) throw refused('in or beside a pop-up that a script of the test could reach');
  }
}
