import { askStatus, WebDriverClient } from '../../backends/webdriver/client.ts';
import { findHeadlessShell, proxyOnlySwitch, whyNoSandbox } from '../../engines/chromium.ts';
import { findProgram } from '../../engines/programs.ts';
import { CdpObserver } from '../observers/cdp.ts';
import { openSocket, ProtocolClient } from '../protocol-client.ts';
import { type StartBrowser, windowSize } from './browser.ts';
import { reservePorts, startDriver } from './driver-process.ts';

export function findHubPrograms(): { driver: string; binary: string } | undefined {
  const [driver, binary] = [
    findProgram('CHROMEDRIVER_PATH', ['chromedriver']),
    findHeadlessShell(),
  ];
  return driver && binary ? { driver, binary } : undefined;
}

/** ChromeDriver serves BiDi from a tab that has the whole of CDP. It is all but the first window. */
async function driverTargets(client: WebDriverClient, own: ProtocolClient): Promise<string[]> {
  const [window, { targetInfos }] = await Promise.all([
    client.get<string>('/window'),
    own.cdp().send('Target.getTargets', { filter: [{}] }),
  ]);
  const title = targetInfos.find(({ targetId }) => targetId === window)?.title;
  const isWindow = ({ targetId, type, title: other }: (typeof targetInfos)[number]): boolean =>
    targetId === window || (type === 'tab' && other === title);
  if (targetInfos.filter(isWindow).length > 2)
    throw new Error("ChromeDriver's own tab can't be told from the session's");
  return targetInfos.filter((target) => !isWindow(target)).map(({ targetId }) => targetId);
}

export async function connectOverCdp(
  port: number,
  signal: AbortSignal,
): Promise<{ cdp: string; own: ProtocolClient }> {
  const version = await fetch(`http://127.0.0.1:${port}/json/version`, { signal });
  const { webSocketDebuggerUrl: cdp } = (await version.json()) as { webSocketDebuggerUrl: string };
  return { cdp, own: new ProtocolClient(await openSocket(cdp)) };
}

export const startChromium: StartBrowser = async (wanted, around) => {
  const { files, egress, signal } = around;
  const { driver, binary } = findHubPrograms() ?? {};
  if (!driver || !binary)
    throw new Error(
      "The runner lacks ChromeDriver or Chromium's headless shell. Run `matinee install hub` on it.",
    );
  const [port, debuggingPort] = await reservePorts(around);
  const server = `http://127.0.0.1:${port}`;
  await startDriver(driver, [`--port=${port}`], () => askStatus(server), around);

  const { args, prefs, mobileEmulation } = wanted.browserOptions;
  const languages = prefs['intl.accept_languages'];
  const switches = [
    `--window-size=${windowSize.width},${windowSize.height}`,
    ...(typeof languages === 'string' ? [`--accept-lang=${languages}`] : []),
    ...args,
    `--remote-debugging-port=${debuggingPort}`,
    `--proxy-server=socks5://127.0.0.1:${egress.server.port}`,
    '--proxy-bypass-list=<-loopback>',
    proxyOnlySwitch,
    '--disable-dev-shm-usage',
    ...(whyNoSandbox() === undefined ? [] : ['--no-sandbox']),
  ];
  const client = await WebDriverClient.open(
    server,
    {
      ...wanted.capabilities,
      webSocketUrl: wanted.wantsBidi,
      'goog:chromeOptions': { binary, args: switches, mobileEmulation },
    },
    signal,
  );

  const { cdp, own } = await connectOverCdp(debuggingPort, signal);
  await own
    .cdp()
    .send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: files.downloads });
  const hiddenTargets = wanted.wantsBidi ? await driverTargets(client, own) : [];
  // Clients choose their features by this name.
  client.capabilities.browserName = 'chrome';
  return {
    client,
    sockets: { cdp, bidi: wanted.wantsBidi ? String(client.capabilities.webSocketUrl) : undefined },
    hiddenTargets,
    observer: new CdpObserver(own, hiddenTargets, egress),
  };
};
