import { allowedUrl, notAllowed } from '../errors.ts';
import { guardCdp } from './cdp.ts';
import { fieldsOf, guardOf, only } from './rules.ts';

const plain = {
  browser: 'getClientWindows getUserContexts removeUserContext setClientWindowState',
  browsingContext: `activate captureScreenshot close create handleUserPrompt locateNodes print reload
    setBypassCSP setViewport traverseHistory`,
  emulation: '*',
  'goog:cdp': 'getSession resolveRealm',
  input: 'performActions releaseActions',
  network: `addDataCollector addIntercept continueResponse continueWithAuth disownData failRequest
    getData provideResponse removeDataCollector removeIntercept setCacheBehavior setExtraHeaders`,
  permissions: 'setPermission',
  script: 'addPreloadScript callFunction disown evaluate getRealms removePreloadScript',
  session: 'status subscribe unsubscribe',
  storage: 'deleteCookies getCookies setCookie',
};

export const guardBidi = guardOf(plain, {
  'browser.createUserContext': (params) =>
    only(params, 'acceptInsecureCerts', 'unhandledPromptBehavior'),
  'browser.setDownloadBehavior'(params, { files }) {
    const behavior = fieldsOf(params.downloadBehavior ?? {});
    return 'destinationFolder' in behavior
      ? { ...params, downloadBehavior: { ...behavior, destinationFolder: files.downloads } }
      : params;
  },
  // Firefox has a parameter that lists the browser's own windows.
  'browsingContext.getTree': (params) => only(params, 'maxDepth', 'root'),
  'browsingContext.navigate': (params) => ({ ...params, url: allowedUrl(params.url) }),
  'network.continueRequest': (params) =>
    params.url === undefined ? params : { ...params, url: allowedUrl(params.url) },
  'input.setFiles'(params, { files }) {
    files.demandUploaded(params.files);
    return params;
  },
  'goog:cdp.sendCommand'(params, bounds) {
    // The driver's own tab could be attached to, and we would not see the new session.
    if (/^Target\.(?!get)/.test(String(params.method)))
      throw notAllowed(`${String(params.method)} through BiDi`);
    return { ...params, params: guardCdp(params.method, params.params, bounds) };
  },
});
