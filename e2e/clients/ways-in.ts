import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { driverPorts } from '@matinee/guard';
import { serveSite } from '@matinee/testing/site';
import { zipSync } from 'fflate';
import { expect, onTestFinished } from 'vitest';
import { scratchFolder } from '../support/cli.ts';
import { connect } from './support.ts';

const secret = 'only-for-the-runner';

/** A file on the runner's machine, which is also the test's. */
function plantFile() {
  const folder = scratchFolder({ 'private.txt': secret });
  onTestFinished(() => folder[Symbol.dispose]());
  const path = join(folder.path, 'private.txt');
  return { folder: folder.path, path, url: pathToFileURL(path).href };
}

/** A listener where another session's driver would be. Its port is one that a session would only lock. */
async function plantDriver() {
  const site = await serveSite();
  onTestFinished(() => site.close());
  for (let port = driverPorts.first; ; port += 4) {
    site.server.close();
    const isFree = await new Promise((resolve) =>
      site.server
        .once('error', () => resolve(false))
        .listen(port, '127.0.0.1', () => resolve(true)),
    );
    if (isFree) return { requests: site.requests, url: `http://127.0.0.1:${port}/` };
  }
}

const innerUrlOf = (platform) =>
  `http://127.0.0.1:${platform.servicePorts().runs.httpPort}/healthz`;
const reaches = (url: string) =>
  `fetch(${JSON.stringify(url)}, { mode: 'no-cors' }).then(() => true, () => false)`;

/** What any browser's session must refuse, in plain WebDriver. */
export async function expectNoWayIn(session, platform, shopUrl: string) {
  const { send, run, find } = session;
  const [file, driver] = [plantFile(), await plantDriver()];
  for (const url of [
    file.url,
    ` FILE:${file.path}`,
    `view-source:${file.url}`,
    'chrome://gpu',
    'about:config',
    file.path,
  ])
    expect([url, (await send('POST', '/url', { url })).value?.error]).toEqual([
      url,
      'invalid argument',
    ]);
  await send('POST', '/url', { url: driver.url });

  await send('POST', '/url', { url: shopUrl });
  for (const url of [
    file.url,
    driver.url,
    driver.url.replace('127.0.0.1', 'localhost'),
    innerUrlOf(platform),
    shopUrl,
  ])
    expect([url, await run(`return ${reaches(url)}`)]).toEqual([url, url === shopUrl]);
  expect(driver.requests).toEqual([]);
  await run('try { location = arguments[0] } catch {}', file.url);
  expect((await send('GET', '/source')).value).not.toContain(secret);

  // A browser's own keys lead to its address bar.
  await send('POST', '/url', { url: shopUrl });
  const [control, enter] = ['\uE009', '\uE006'];
  const press = (keys: string) =>
    Array.from(keys).flatMap((value) => ['keyDown', 'keyUp'].map((type) => ({ type, value })));
  const keys = [
    { type: 'keyDown', value: control },
    ...press('l'),
    { type: 'keyUp', value: control },
    ...press(file.url + enter),
    { type: 'pause', duration: 500 },
  ];
  await send('POST', '/actions', { actions: [{ type: 'key', id: 'keys', actions: keys }] });
  expect((await send('GET', '/url')).value).toBe(`${shopUrl}/`);

  await send('POST', '/url', { url: shopUrl });
  await run('file.multiple = true');
  const zip = (name: string) =>
    Buffer.from(zipSync({ [name]: Buffer.from('mine') })).toString('base64');
  const uploaded = (
    await send('POST', '/se/file', { file: zip(`../../../..${file.folder}/planted.txt`) })
  ).value;
  expect(readdirSync(file.folder)).toEqual(['private.txt']);
  const input = await find('#file');
  for (const text of [
    file.path,
    ` ${file.path}`,
    `${uploaded}\n${file.path}`,
    `${uploaded}/${relative(uploaded, file.path)}`,
    `../../../../..${file.path}`,
    `downloads/../../../../..${file.path}`,
    `/../../../../..${file.path}`,
    file.url,
    'package.json',
  ]) {
    await send('POST', `/element/${input}/value`, { text, value: [file.path] });
    const names = await run('return [...file.files].map(({ name }) => name)');
    expect([text, names.filter((name) => name !== 'planted.txt')]).toEqual([text, []]);
  }
  for (const name of [file.path, `../../../..${file.path}`]) {
    expect((await send('POST', '/se/files', { name })).status).toBe(400);
    expect((await send('GET', `/se/files/${encodeURIComponent(name)}`)).status).toBe(400);
  }
  for (const path of [
    '/moz/addon/install',
    '/moz/context',
    '/chromium/launch_app',
    '/goog/page/freeze',
  ])
    expect((await send('POST', path, { path: file.path })).value.error).toBe('unknown command');
}

export async function expectNoWayInOverBidi(session, shopUrl: string) {
  const file = plantFile();
  const { send } = await connect(session.capabilities.webSocketUrl);
  const [{ context }] = (await send('browsingContext.getTree')).result.contexts;
  await send('browsingContext.navigate', { context, url: shopUrl, wait: 'complete' });
  const element = { sharedId: await session.find('#file') };
  for (const [method, params] of [
    ['browsingContext.navigate', { context, url: file.url }],
    ['browsingContext.getTree', { 'moz:scope': 'chrome' }],
    ['input.setFiles', { context, element, files: [file.path] }],
    ['browser.createUserContext', { proxy: { proxyType: 'direct' } }],
    ['webExtension.install', { extensionData: { type: 'path', path: file.folder } }],
    ['network.continueRequest', { request: '1', url: file.url }],
    ['goog:cdp.sendCommand', { method: 'Page.navigate', params: { url: file.url } }],
    ['goog:cdp.sendCommand', { method: 'Target.setAutoAttach', params: {} }],
  ])
    expect([method, (await send(method, params)).message]).toEqual([
      method,
      expect.stringMatching(ourRefusal),
    ]);

  const downloadBehavior = { type: 'allowed', destinationFolder: file.folder };
  await send('browser.setDownloadBehavior', { downloadBehavior });
  await expectDownloadInOwnFolder(session, file.folder);
}

const ourRefusal = /doesn't allow|address rule|session can't/;

async function expectDownloadInOwnFolder({ send, find }, other: string) {
  await send('DELETE', '/se/files');
  await send('POST', `/element/${await find('#receipt')}/click`);
  await expect
    .poll(async () => (await send('GET', '/se/files')).value.names)
    .toEqual(['receipt.txt']);
  expect(readdirSync(other)).toEqual(['private.txt']);
}

/** For a session that also has BiDi, and so a tab of the driver's own. */
export async function expectNoWayInOverCdp(session, platform, shopUrl: string) {
  const [file, driver] = [plantFile(), await plantDriver()];
  const { send, events } = await connect(session.capabilities['se:cdp']);
  await send('Target.setAutoAttach', {
    autoAttach: true,
    waitForDebuggerOnStart: false,
    flatten: true,
  });
  const [
    {
      params: { sessionId, targetInfo },
    },
    ...others
  ] = events;
  expect([targetInfo.title, others]).toEqual(['Shop', []]);
  const { targetInfos } = (await send('Target.getTargets', { filter: [{}] })).result;
  expect(targetInfos.map(({ title }) => title)).toEqual(['Shop', 'Shop']);

  // ChromeDriver's own route lists its tab, whose id must be of no use.
  const execute = (cmd: string, params: object) =>
    session.send('POST', '/goog/cdp/execute', { cmd, params });
  const listed = (await execute('Target.getTargets', {})).value.targetInfos;
  const { targetId } = listed.find(({ title }) => title !== 'Shop');
  expect((await send('Target.attachToTarget', { targetId, flatten: true })).error).toBeDefined();
  for (const handle of [targetId, ''])
    expect((await session.send('POST', '/window', { handle })).value.error).toBe('no such window');

  const drag = (data: object) => ({
    type: 'drop',
    x: 1,
    y: 1,
    data: { items: [], dragOperationsMask: 1, ...data },
  });
  for (const [method, params] of [
    ['Page.navigate', { url: file.url }],
    ['Target.createTarget', { url: file.url }],
    ['Target.createBrowserContext', { proxyServer: shopUrl }],
    ['Target.createBrowserContext', { proxyBypassList: '*' }],
    ['Target.exposeDevToolsProtocol', { targetId: targetInfo.targetId }],
    ['Target.sendMessageToTarget', { sessionId, message: '{}' }],
    ['DOM.setFileInputFiles', { files: [file.path], nodeId: 1 }],
    ['Input.dispatchDragEvent', drag({ files: [file.path] })],
    ['Input.dispatchDragEvent', drag({ items: [{ mimeType: 'text/uri-list', data: file.url }] })],
    ['Fetch.continueRequest', { requestId: '1', url: file.url }],
    ['Network.loadNetworkResource', { url: file.url }],
    ['Extensions.loadUnpacked', { path: file.folder }],
    ['Page.addCompilationCache', { url: shopUrl, data: '' }],
    ['Tethering.bind', { port: 0 }],
  ]) {
    const refusals = [
      (await send(method, params, sessionId)).error?.message,
      (await execute(method, params)).value.message,
    ];
    expect([method, ...refusals]).toEqual([
      method,
      expect.stringMatching(ourRefusal),
      expect.stringMatching(ourRefusal),
    ]);
  }
  await send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: file.folder });
  await expectDownloadInOwnFolder(session, file.folder);

  // A new context has the same one way out, even from a world that may ignore origins.
  const { browserContextId } = (await send('Target.createBrowserContext')).result;
  const { targetId: frameId } = (await send('Target.createTarget', { url: '', browserContextId }))
    .result;
  const inner = (await send('Target.attachToTarget', { targetId: frameId, flatten: true })).result
    .sessionId;
  await send('Page.navigate', { url: shopUrl }, inner);
  const world = await send(
    'Page.createIsolatedWorld',
    { frameId, grantUniveralAccess: true },
    inner,
  );
  const evaluate = async (expression: string) =>
    (
      await send(
        'Runtime.evaluate',
        { expression, contextId: world.result.executionContextId, awaitPromise: true },
        inner,
      )
    ).result.result.value;
  for (const url of [file.url, driver.url, innerUrlOf(platform), shopUrl])
    expect([url, await evaluate(reaches(url))]).toEqual([url, url === shopUrl]);
  expect(driver.requests).toEqual([]);

  // Nor does a redirect that the client makes up lead to a file.
  await send('Fetch.enable', {}, inner);
  const navigating = send('Page.navigate', { url: `${shopUrl}/moved` }, inner);
  const paused = () => events.find(({ params }) => params?.request?.url.endsWith('/moved'));
  await expect.poll(paused).toBeDefined();
  const responseHeaders = [{ name: 'location', value: file.url }];
  const { requestId } = paused().params;
  await send('Fetch.fulfillRequest', { requestId, responseCode: 302, responseHeaders }, inner);
  expect((await navigating).result.errorText).toBe('net::ERR_UNSAFE_REDIRECT');
}

/** Calls go straight to the channels, as the client itself would keep some of them from being sent. */
export async function expectNoWayInOverPlaywright(page, download, platform, shopUrl: string) {
  const [file, driver] = [plantFile(), await plantDriver()];
  const context = page.context();
  const browser = context.browser();
  const cdp = await context.newCDPSession(page);
  const frame = page.mainFrame();
  const outside = `../../../../../..${file.folder}/planted`;
  const call = (owner, method: string, params: object) => owner._channel[method](params, {});
  for (const attempt of [
    () => page.goto(file.url),
    () => page.request.get(file.url),
    () => browser.newContext({ baseURL: file.url }),
    () => browser.newContext({ proxy: { server: shopUrl } }),
    () =>
      browser.newContext({ storageState: { origins: [{ origin: file.url, localStorage: [] }] } }),
    () => browser.newContext({ recordHar: { path: join(file.folder, 'a.har') } }),
    () => cdp.send('Page.navigate', { url: file.url }),
    () => call(frame, 'setInputFiles', { selector: '#file', localPaths: [file.path] }),
    () => call(frame, 'setInputFiles', { selector: '#file', localDirectory: file.folder }),
    () => call(frame, 'drop', { selector: '#file', localPaths: [file.path] }),
    () => call(context, 'createTempFiles', { items: [{ name: outside }] }),
    () => call(context.tracing, 'tracingStart', { name: outside }),
    () => call(download._artifact, 'saveAs', { path: join(file.folder, 'saved') }),
    () => call(browser, 'startServer', { title: 'another door' }),
    () => call(browser._parent, 'launch', { executablePath: '/bin/true' }),
  ])
    expect([String(attempt), await attempt().catch(String)]).toEqual([
      String(attempt),
      expect.stringMatching(ourRefusal),
    ]);
  expect(readdirSync(file.folder)).toEqual(['private.txt']);

  for (const url of [driver.url, innerUrlOf(platform), shopUrl]) {
    const byServer = await page.request.get(url).then(
      () => true,
      () => false,
    );
    expect([url, byServer, await page.evaluate(reaches(url))]).toEqual([
      url,
      url === shopUrl,
      url === shopUrl,
    ]);
  }
  expect(driver.requests).toEqual([]);
}
