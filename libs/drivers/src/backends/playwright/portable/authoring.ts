import { randomUUID } from 'node:crypto';
import {
  authoringGlobal,
  authoringSource,
  type FrameOffset,
  type PageAuthoring,
  type PageMessage,
  reportBinding,
} from '@matinee/probe';
import { ignore, Interrupted } from '../../../base/errors.ts';
import { AuthoringDocument } from '../../../web/authoring/document.ts';
import { type Report, WatchedTab } from '../../../web/authoring/watched-tab.ts';
import type { InnerFrame, Realm } from '../internals.ts';
import { callIn, frameIn, realmWith } from './realms.ts';
import type { PortableTab } from './tab.ts';

/** Begins each console line that is a report of the authoring script. No page can know it. */
export const reportMark = `matinee-${randomUUID()} `;

/** Each `<iframe>` of a document, also in its open shadow roots. */
const iframes = `(function within(root) {
  return [...root.querySelectorAll('*')].flatMap((each) =>
    each.matches('iframe, frame') ? [each] : each.shadowRoot ? within(each.shadowRoot) : []);
})(document)`;

class PortableDocument extends AuthoringDocument {
  // The console is the one way out of an isolated world that every engine has.
  private readonly source: string;

  constructor(
    private readonly watched: PortableWatchedTab,
    readonly frame: InnerFrame,
  ) {
    super();
    const prefix = JSON.stringify(`${reportMark}${frame._id} `);
    // A run only reads the page. Its trace keeps the console, where a report could give a password away.
    const send = watched.isObserved
      ? `console.debug(${prefix} + encodeURIComponent(json).replaceAll('%', '#'))`
      : '{}';
    this.source = `globalThis.${reportBinding} = (json) => ${send};${authoringSource}`;
  }

  realm(): Promise<Realm> {
    return this.watched.tab
      .whileStill(this.frame._id, realmWith(this.frame, this.source))
      .catch(() => {
        throw new Interrupted('the page is being replaced');
      });
  }

  protected send(method: keyof PageAuthoring, given: unknown[]): Promise<unknown> {
    return this.run(`${authoringGlobal}.${method}(...${JSON.stringify(given)})`);
  }

  protected parent(): this | 'none' | undefined {
    const parent = this.frame.parentFrame();
    if (this.frame._isDetached()) return undefined;
    return parent ? (this.watched.documents.get(parent._id) as this | undefined) : 'none';
  }

  protected async positionIn(parent: this): Promise<FrameOffset> {
    const count = (await parent.run(`(globalThis.matineeFrames = ${iframes}).length`)) as number;
    for (let index = 0; index < count; index++) {
      const iframe = `matineeFrames[${index}]`;
      if ((await frameIn(this.watched.tab.page, await parent.realm(), iframe)) === this.frame)
        return (await parent.run(`${authoringGlobal}.seatOf(${iframe})`)) as FrameOffset;
    }
    throw new Interrupted('its frame has gone');
  }

  private async run(expression: string): Promise<unknown> {
    const answer = callIn(await this.realm(), authoringGlobal, expression);
    return this.watched.tab.whileStill(this.frame._id, answer);
  }
}

export class PortableWatchedTab extends WatchedTab<PortableDocument> {
  constructor(
    override readonly tab: PortableTab,
    report: Report,
    readonly isObserved: boolean,
  ) {
    super(tab, report);
    tab.arrivals.add(() => void this.ready());
    tab.page.on('console', (message) => {
      const text = message.text();
      if (!text.startsWith(reportMark)) return;
      const [frameId = '', encoded = ''] = text.slice(reportMark.length).split(' ');
      const from = this.documents.get(frameId) ?? this.gone.get(frameId);
      if (from)
        this.receive(
          from,
          JSON.parse(decodeURIComponent(encoded.replaceAll('#', '%'))) as PageMessage,
        );
    });
    tab.answers.add((answer) => {
      this.lastInputAt = performance.now();
      this.report({ tab: tab.id, kind: 'answered', ...answer });
    });
    void this.ready();
  }

  /** The frames that left last, whose final reports can still be on their way. */
  private readonly gone = new Map<string, PortableDocument>();

  get top(): PortableDocument | undefined {
    return [...this.documents.values()].find(({ frame }) => !frame.parentFrame());
  }

  async ready(): Promise<void> {
    for (const [frameId, document] of this.documents) {
      if (!document.frame._isDetached()) continue;
      this.documents.delete(frameId);
      this.gone.set(frameId, document);
    }
    for (const oldest of [...this.gone.keys()].slice(0, -20)) this.gone.delete(oldest);
    for (const frame of this.tab.frames)
      if (!this.documents.has(frame._id))
        this.documents.set(frame._id, new PortableDocument(this, frame));
    await Promise.all(
      [...this.documents.values()].map((document) => document.realm().catch(ignore)),
    );
  }
}
