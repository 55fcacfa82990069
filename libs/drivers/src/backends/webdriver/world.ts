import { messageOf } from '@matinee/basics';
import {
  agentGlobal,
  type AgentReply,
  type AgentRequest,
  agentSource,
  type Probe,
  probeGlobal,
  probeSource,
} from '@matinee/probe';
import { Interrupted } from '../../base/errors.ts';
import { ProbeError, World } from '../../web/world.ts';
import { hasCode, type WebDriverClient } from './client.ts';
import { enterFrame } from './frames.ts';
import type { Tab } from './tab.ts';

/** A navigation that a page asks for can come to nothing without a word. */
const askedForMs = 1000;
const maxTries = 50;

const has = (name: string): string => `Object.hasOwnProperty.call(window, '${name}')`;

const scriptFor = (functionDeclaration: string): string => `
if (!${has(agentGlobal)} || !${has(probeGlobal)}) return arguments[1]('');
${agentGlobal}.serve(arguments[0], (...args) => (${functionDeclaration}).apply(${probeGlobal}, args), arguments[1]);`;

let calls = 0;

/** The probe in one frame. WebDriver has no isolated worlds, so it shares the page's. */
export class FrameWorld extends World {
  declare readonly tab: Tab;
  declare host?: { world: FrameWorld; ref: string };
  /** The last document that answered here. */
  documentId?: string;

  /** Among its parent's frames, when it was last entered. */
  index = -1;
  /** The last document that has had a key. */
  private wokenId?: string;

  forgetDocument(): void {}

  override async call<Method extends keyof Probe>(
    method: Method,
    ...args: Parameters<Probe[Method]>
  ): Promise<Awaited<ReturnType<Probe[Method]>>> {
    if (method === 'focus') await this.wake();
    return super.call(method, ...args);
  }

  /** Makes this the frame that commands go to. Call it in a turn. */
  enter(client: WebDriverClient): Promise<void> {
    return enterFrame(client, this);
  }

  /** Runs a bundle of ours, unless the document has its global already. */
  async install(global: string, source: string): Promise<void> {
    if (!(await this.run(`function () { return ${has(global)}; }`, [])))
      await this.run(`function () { ${source}\n}`, []);
  }

  protected send(functionDeclaration: string, args: unknown[]): Promise<unknown> {
    const id = (calls += 1);
    const script = scriptFor(functionDeclaration);
    return this.tab.inTurn(async (client) => {
      try {
        await this.enter(client);
        return await this.ask(client, script, { id, args });
      } catch (error) {
        if (
          !hasCode(
            error,
            'no such frame',
            'stale element reference',
            'no such element',
            'javascript error',
            'script timeout',
          )
        )
          throw error;
        // The agent catches what a script throws, so only a script that can't be read gets here.
        if (/SyntaxError|Unexpected (token|end|identifier|keyword)/i.test(String(error)))
          throw new ProbeError(messageOf(error), { cause: error });
        this.tab.browser.frame = undefined;
        throw new Interrupted('the page is being replaced', { cause: error });
      }
    });
  }

  /** WebKit lets no script focus a field in another site's frame before that frame has had input. */
  private async wake(): Promise<void> {
    if (!this.host || !this.tab.browser.isWebKit || this.wokenId === this.documentId) return;
    this.wokenId = this.documentId;
    const isForeign = 'function () { try { return !top.document; } catch { return true; } }';
    if (!(await this.run(isForeign, []))) return;
    await this.tab.inTurn((client) => enterFrame(client, this, true));
    await this.tab.keyboard.press('Shift');
  }

  private async ask(
    client: WebDriverClient,
    script: string,
    call: Pick<AgentRequest, 'id' | 'args'>,
  ): Promise<unknown> {
    const { session } = this.tab.browser;
    let stays = false;
    for (let tries = 0; tries < maxTries; tries++) {
      const { documentId } = this;
      const request = {
        ...call,
        documentId,
        stays,
        received: session.agentChannel.receivedFrom(documentId),
      };
      const answer = await client.post<string | null>('/execute/async', {
        script,
        args: [JSON.stringify(request satisfies AgentRequest)],
      });
      if (answer === '')
        await client.execute(`${agentSource};${session.setUpScript};${probeSource}`);
      // With null, a dialog has opened meanwhile, which the next command runs into.
      if (!answer) continue;
      const reply = JSON.parse(answer) as AgentReply;
      this.documentId = reply.documentId;
      if (!this.host) this.tab.notice(reply.url, reply.documentId !== documentId);
      session.agentChannel.take(reply.letters);
      session.lost.signal.throwIfAborted();
      if (reply.thrown !== undefined) throw new ProbeError(reply.thrown);
      if (reply.leavingMs === undefined) return reply.value;
      const url = session.proxy?.documents.pendingUrl;
      if (url !== undefined) throw new Interrupted(`the page is still on its way to ${url}`);
      stays = reply.leavingMs > askedForMs;
      if (!stays) break;
    }
    throw new Interrupted('the page is being replaced');
  }
}
