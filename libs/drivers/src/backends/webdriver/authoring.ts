import {
  agentGlobal,
  authoringGlobal,
  authoringSource,
  type FrameOffset,
  type PageAuthoring,
  type PageMessage,
  reportBinding,
} from '@matinee/probe';
import { ignore, Interrupted } from '../../base/errors.ts';
import { AuthoringDocument } from '../../web/authoring/document.ts';
import { type Report, WatchedTab } from '../../web/authoring/watched-tab.ts';
import type { Tab } from './tab.ts';
import type { FrameWorld } from './world.ts';

const maxFrames = 20;
const source = `${agentGlobal}.bind('${reportBinding}');${authoringSource}`;

const listFrames = `function () {
  const roots = [document];
  for (const root of roots)
    for (const { shadowRoot } of root.querySelectorAll('*')) if (shadowRoot) roots.push(shadowRoot);
  return roots
    .flatMap((root) => [...root.querySelectorAll('iframe, frame')])
    .filter((frame) => frame.offsetWidth > 0)
    .map((frame) => this.refOf(frame));
}`;

class FrameDocument extends AuthoringDocument {
  constructor(
    readonly world: FrameWorld,
    readonly id: string | undefined,
    private readonly outer: FrameDocument | 'none',
  ) {
    super();
  }

  protected send(method: keyof PageAuthoring, given: unknown[]): Promise<unknown> {
    return this.run('authoring[given[0]](...given[1])', [method, given]);
  }

  protected parent(): this | 'none' {
    return this.outer as this | 'none';
  }

  protected positionIn(parent: this): Promise<FrameOffset> {
    return parent.run('authoring.seatOf(this.elementOf(given[0]))', [
      this.world.host?.ref,
    ]) as Promise<FrameOffset>;
  }

  private async run(expression: string, given: unknown[]): Promise<unknown> {
    const code = `async function (...given) {
      const authoring = Object.hasOwn(window, '${authoringGlobal}') && ${authoringGlobal};
      return authoring && { result: await ${expression} };
    }`;
    const answer = (await this.world.run(code, given)) as { result?: unknown } | false;
    if (!answer) throw new Interrupted('the page is being replaced');
    return answer.result;
  }
}

/** WebDriver tells of no new frame, so the frames are gone through before each input. */
export class PolledTab extends WatchedTab<FrameDocument> {
  declare readonly tab: Tab;
  private walking?: Promise<void>;

  constructor(tab: Tab, report: Report) {
    super(tab, report);
    const { session } = tab.browser;
    session.agentChannel.messages.add((message) => {
      if (message.kind !== 'binding' || message.name !== reportBinding) return;
      const from = [...this.documents.values()].find(({ id }) => id === message.documentId);
      if (from) this.receive(from, JSON.parse(message.text) as PageMessage);
    });
    session.answers.add((answered) => {
      if (session.tab === tab) report({ tab: tab.id, kind: 'answered', ...answered });
    });
    session.changes.add(() => {
      if (session.tab === tab && tab.top.documentId !== this.top?.id) void this.ready();
    });
  }

  get top(): FrameDocument | undefined {
    return this.documents.get(this.tab.top.frameId);
  }

  ready(): Promise<void> {
    this.walking ??= this.walk()
      .catch(ignore)
      .finally(() => (this.walking = undefined));
    return this.walking;
  }

  private async walk(): Promise<void> {
    const seen = new Set<string>();
    const visit = async (world: FrameWorld, outer: FrameDocument | 'none'): Promise<void> => {
      const refs = (await world.run(listFrames, [])) as string[];
      seen.add(world.frameId);
      let document = this.documents.get(world.frameId);
      if (!document || document.id !== world.documentId) {
        document = new FrameDocument(world, world.documentId, outer);
        this.documents.set(world.frameId, document);
        await world.install(authoringGlobal, source).catch((error: unknown) => {
          this.documents.delete(world.frameId);
          throw error;
        });
      }
      for (const ref of refs)
        if (seen.size < maxFrames)
          await visit(await this.tab.worldIn(world, ref), document).catch(ignore);
    };
    await visit(await this.tab.mainWorld(), 'none');
    for (const frameId of this.documents.keys())
      if (!seen.has(frameId)) this.documents.delete(frameId);
  }
}
