import { askStatus, WebDriverClient } from '../../backends/webdriver/client.ts';
import { findStock, proxyOnlyPrefs } from '../../engines/firefox.ts';
import { findProgram } from '../../engines/programs.ts';
import { BidiObserver } from '../observers/bidi.ts';
import { openSocket, ProtocolClient } from '../protocol-client.ts';
import { type StartBrowser, windowSize } from './browser.ts';
import { reservePorts, startDriver } from './driver-process.ts';

export const startFirefox: StartBrowser = async (wanted, around) => {
  const { files, egress, signal } = around;
  const [driver, binary] = [findProgram('GECKODRIVER_PATH', ['geckodriver']), findStock()];
  if (!driver || !binary)
    throw new Error(
      'The runner lacks geckodriver or a stock Firefox. Put both on its PATH, or set GECKODRIVER_PATH and FIREFOX_PATH.',
    );
  const [port, marionettePort, socketPort] = await reservePorts(around);
  const server = `http://127.0.0.1:${port}`;
  const ports = { port, 'marionette-port': marionettePort, 'websocket-port': socketPort };
  const flags = Object.entries(ports).map(([name, value]) => `--${name}=${value}`);
  await startDriver(driver, flags, () => askStatus(server), around);

  const { args, prefs } = wanted.browserOptions;
  const size = Object.entries(windowSize)
    .filter(([side]) => !args.some((argument) => argument.startsWith(`--${side}=`)))
    .map(([side, pixels]) => `--${side}=${pixels}`);
  // With BiDi on, Firefox answers a prompt as it opens. A client that has no BiDi expects to find it open.
  const asked = wanted.capabilities.unhandledPromptBehavior ?? 'dismiss and notify';
  const promptBehavior = !wanted.wantsBidi && typeof asked === 'string' ? asked : undefined;
  const client = await WebDriverClient.open(
    server,
    {
      ...wanted.capabilities,
      // Evidence comes over BiDi, whether or not the client uses it.
      webSocketUrl: true,
      ...(promptBehavior && {
        unhandledPromptBehavior: { default: 'ignore', beforeUnload: 'accept' },
      }),
      proxy: {
        proxyType: 'manual',
        socksProxy: `127.0.0.1:${egress.server.port}`,
        socksVersion: 5,
      },
      'moz:firefoxOptions': {
        binary,
        args: ['--headless', ...size, ...args],
        prefs: {
          ...prefs,
          ...proxyOnlyPrefs,
          'browser.download.folderList': 2,
          'browser.download.dir': files.downloads,
          // Firefox would show a file that it has saved, by its file: address.
          'browser.download.viewableInternally.enabledTypes': '',
          'pdfjs.disabled': true,
        },
      },
    },
    signal,
  );
  const bidi = String(client.capabilities.webSocketUrl);
  if (promptBehavior) client.capabilities.unhandledPromptBehavior = promptBehavior;
  return {
    client,
    promptBehavior,
    sockets: { bidi: wanted.wantsBidi ? bidi : undefined },
    observer: new BidiObserver(new ProtocolClient(await openSocket(bidi)), egress),
  };
};
