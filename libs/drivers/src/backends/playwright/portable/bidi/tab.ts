import type { Page } from 'playwright-core';
import { ignore } from '../../../../base/errors.ts';
import type { Mouse } from '../../../../web/devices.ts';
import { focused, probeElementOf } from '../../../../web/finding.ts';
import { type BidiSession, innerPage } from '../../internals.ts';
import { PortableTab } from '../tab.ts';
import { nameEveryDownload } from './downloads.ts';
import { endDrag, watchForDrag } from './drag.ts';

const buttons = { left: 0, middle: 1, right: 2 };

/** Reads the body of a request that has one. */
export const bodyReaders = new WeakMap<object, () => Promise<Buffer>>();

async function bodyOf(bidi: BidiSession, request: string): Promise<Buffer> {
  const { bytes } = await bidi.send<{ bytes: { type: string; value: string } }>('network.getData', {
    request,
    dataType: 'request',
  });
  return Buffer.from(bytes.value, bytes.type === 'base64' ? 'base64' : 'utf8');
}

export class BidiTab extends PortableTab {
  override readonly mouse: Mouse = {
    move: (...to) => this.page.mouse.move(...to),
    wheel: (x, y) => this.page.mouse.wheel(x, y),
    down: (press) => watchForDrag(this.frames).then(() => this.page.mouse.down(press)),
    up: (press) => endDrag(this.frames).then(() => this.page.mouse.up(press)),
    // Firefox counts clicks only within one command.
    click: async (x, y, { button = 'left', clickCount = 1 } = {}) => {
      await this.page.mouse.move(x, y);
      const click = ['pointerDown', 'pointerUp'].map((type) => ({ type, button: buttons[button] }));
      await this.perform({
        type: 'pointer',
        id: 'pw_mouse',
        actions: Array.from({ length: clickCount }, () => click).flat(),
      });
    },
  };
  private readonly bidi?: BidiSession;

  constructor(id: string, page: Page) {
    super(id, page);
    const inner = innerPage(page);
    if (!inner) return;
    const { _session: bidi, _networkManager: network } = inner.delegate;
    this.bidi = bidi;
    nameEveryDownload(bidi);
    bidi.on<{ request: { request: string; bodySize: number | null } }>(
      'network.beforeRequestSent',
      ({ request }) => {
        const known = network._requests.get(request.request)?.request;
        if (known && request.bodySize) bodyReaders.set(known, () => bodyOf(bidi, request.request));
      },
    );
  }

  override async takeFocus(): Promise<void> {
    const pages = this.page
      .context()
      .browser()
      ?.contexts()
      .flatMap((context) => context.pages());
    if (pages?.length !== 1) await this.page.bringToFront().catch(ignore);
  }

  protected override async typeForeign(value: string): Promise<void> {
    const actions = [
      { type: 'keyDown', value },
      { type: 'keyUp', value },
    ];
    await this.perform({ type: 'key', id: 'pw_keyboard', actions });
  }

  /** Playwright would set the field's value, which leaves the state of a React app as it was. */
  protected override async insertText(text: string): Promise<void> {
    const element = await focused(this);
    if (!element) return;
    await probeElementOf(this, element).world.run(
      `function (data) {
        let field = document.activeElement;
        while (field.shadowRoot?.activeElement) field = field.shadowRoot.activeElement;
        const init = { data, inputType: 'insertText', bubbles: true, cancelable: true, composed: true };
        if (field.dispatchEvent(new InputEvent('beforeinput', init))) document.execCommand('insertText', false, data);
      }`,
      [text],
    );
  }

  /** The ids of the devices are Playwright's, so that both know what is held down. */
  private async perform(actions: object): Promise<void> {
    await this.bidi?.send('input.performActions', {
      context: this.bidi.sessionId,
      actions: [actions],
    });
  }
}
