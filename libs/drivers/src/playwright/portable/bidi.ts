// Stock Firefox, and what Playwright's use of WebDriver BiDi leaves out.
import type { Browser, Page } from 'playwright-core';
import { focused, heldBy } from '../../web/finding.ts';
import type { Dialect } from '../driver.ts';
import { portableDialect } from './dialect.ts';
import { bidiOfBrowser, type BidiSession, innerPage, innerRequest } from './internals.ts';
import { PortableTab } from './tab.ts';

const maxBodyBytes = 20_000_000;

/** Reads the body of a request that has one. */
const bodyReaders = new WeakMap<object, () => Promise<Buffer>>();

async function bodyOf(bidi: BidiSession, request: string): Promise<Buffer> {
  const { bytes } = await bidi.send<{ bytes: { type: string; value: string } }>('network.getData', {
    request,
    dataType: 'request',
  });
  return Buffer.from(bytes.value, bytes.type === 'base64' ? 'base64' : 'utf8');
}

class BidiTab extends PortableTab {
  private readonly bidi?: BidiSession;

  constructor(id: string, page: Page) {
    super(id, page);
    if (page.isClosed()) return;
    const { _session: bidi, _networkManager: network } = innerPage(page).delegate;
    this.bidi = bidi;
    bidi.on<{ request: { request: string; bodySize: number | null } }>(
      'network.beforeRequestSent',
      ({ request }) => {
        const known = network._requests.get(request.request)?.request;
        if (known && request.bodySize) bodyReaders.set(known, () => bodyOf(bidi, request.request));
      },
    );
  }

  protected override async typeForeign(value: string): Promise<void> {
    const actions = [
      { type: 'keyDown', value },
      { type: 'keyUp', value },
    ];
    await this.bidi?.send('input.performActions', {
      context: this.bidi.sessionId,
      actions: [{ type: 'key', id: 'pw_keyboard', actions }],
    });
  }

  /** Playwright would set the field's value, which leaves the state of a React app as it was. */
  protected override async insertText(text: string): Promise<void> {
    const element = await focused(this);
    if (!element) return;
    await heldBy(this, element).world.run(
      `function (data) {
        let field = document.activeElement;
        while (field.shadowRoot?.activeElement) field = field.shadowRoot.activeElement;
        const init = { data, inputType: 'insertText', bubbles: true, cancelable: true, composed: true };
        if (field.dispatchEvent(new InputEvent('beforeinput', init))) document.execCommand('insertText', false, data);
      }`,
      [text],
    );
  }
}

export async function bidiDialect(browser: Browser): Promise<Dialect<PortableTab>> {
  await bidiOfBrowser(browser).send('network.addDataCollector', {
    dataTypes: ['request'],
    maxEncodedDataSize: maxBodyBytes,
  });
  return {
    ...portableDialect,
    newTab: (id, page) => new BidiTab(id, page),
    bodies: (session) => ({
      ...portableDialect.bodies(session),
      sentBy: (request) => bodyReaders.get(innerRequest(request))?.(),
    }),
    seesSockets: false,
  };
}
