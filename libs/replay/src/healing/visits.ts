import type { Driver } from '../driver/driver.ts';

/** The addresses that tabs come to, from now until `stop`. */
export class Visits {
  private readonly urls: string[] = [];
  private readonly latest: Map<string, string>;
  private readonly unsubscribe?: () => void;

  constructor(private readonly driver: Driver) {
    this.latest = new Map(driver.tabs?.list().map(({ id, url }) => [id, url]));
    this.unsubscribe = driver.tabs?.onChange(() => this.look());
  }

  list(): string[] {
    this.look();
    return this.urls;
  }

  stop(): string[] {
    this.unsubscribe?.();
    return this.list();
  }

  private look(): void {
    for (const { id, url } of this.driver.tabs?.list() ?? []) {
      // A link to "#" leads nowhere.
      const hasMoved = this.latest.get(id)?.replace(/#$/, '') !== url.replace(/#$/, '');
      if (hasMoved && url.startsWith('http') && this.urls.length < 100) this.urls.push(url);
      this.latest.set(id, url);
    }
  }
}
