import { type NamedElement, RecentMap } from '@matinee/replay';
import type { LiveDriver } from './live-driver.ts';

const maxRefs = 50_000;

/** Short names for a page's handles. A number is given once in a session, whatever the tab or frame. */
export class Refs {
  private readonly byHandle = new Map<string, string>();
  private readonly handles = new RecentMap<string>(maxRefs, (handle) =>
    this.byHandle.delete(handle),
  );
  private count = 0;

  constructor(private readonly driver: LiveDriver) {}

  readonly of = (handle: string): string => {
    const ref = this.byHandle.get(handle) ?? `e${(this.count += 1)}`;
    this.byHandle.set(handle, ref);
    this.handles.set(ref, handle);
    return ref;
  };

  handleOf(ref: string): string {
    const handle = this.handles.get(ref);
    if (handle === undefined) throw new Error(`No element is known as ${ref}. Take a snapshot.`);
    return handle;
  }

  async element(ref: string): Promise<NamedElement> {
    const element = await this.driver.authoring.recall(this.handleOf(ref));
    if (element === 'gone')
      throw new Error(`${ref} is no longer in this tab. Take a snapshot, or name it in words.`);
    if (element === 'changed')
      throw new Error(`${ref} has another name or is in another row now. Take a snapshot.`);
    return element;
  }
}
