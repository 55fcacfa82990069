import type { DevTools } from '@matinee/replay';
import type { CDPSession } from 'playwright-core';
import { causeOf } from '../../../base/errors.ts';
import type { Session } from '../session.ts';
import type { CdpTab } from './tab.ts';

/**
 * A browser is shared with other people's runs, and can read the runner's disk. So a command passes
 * only if it is known to stay within its own page, and new ones are refused until they are listed.
 */
const wholeDomains = new Set([
  'Accessibility',
  'Animation',
  'CSS',
  'DOMSnapshot',
  'Emulation',
  'Log',
  'Overlay',
  'Performance',
]);

const chosenCommands: Record<string, string> = {
  DOM: `enable disable getDocument describeNode getAttributes getBoxModel getContentQuads
    getNodeForLocation getOuterHTML querySelector querySelectorAll requestNode resolveNode focus
    scrollIntoViewIfNeeded removeAttribute removeNode setAttributeValue setNodeValue setOuterHTML`,
  Input:
    'dispatchKeyEvent dispatchMouseEvent dispatchTouchEvent insertText synthesizePinchGesture synthesizeScrollGesture synthesizeTapGesture',
  Network: `enable disable emulateNetworkConditions setBlockedURLs setBypassServiceWorker
    setCacheDisabled setUserAgentOverride getCookies setCookie deleteCookies`,
  Page: `enable disable navigate reload stopLoading getFrameTree getLayoutMetrics getAppManifest
    getNavigationHistory addScriptToEvaluateOnNewDocument removeScriptToEvaluateOnNewDocument`,
  Runtime: 'evaluate callFunctionOn getProperties awaitPromise releaseObject releaseObjectGroup',
};

function refusalOf(method: string, params: Record<string, unknown>): string | undefined {
  const [, domain = '', command = ''] = /^([A-Z]\w*)\.(\w+)$/.exec(method) ?? [];
  if (!wholeDomains.has(domain) && !chosenCommands[domain]?.split(/\s+/).includes(command))
    return "it is not among the commands that are known to stay within the session's page";
  const goesToTheWeb = typeof params.url === 'string' && /^https?:\/\//i.test(params.url);
  return method === 'Page.navigate' && !goesToTheWeb
    ? 'its url must be an http or https one'
    : undefined;
}

export function devToolsOf(session: Session<CdpTab>): DevTools {
  // One of its own for each tab, so that what a caller turns off stays on for the driver.
  const links = new WeakMap<CdpTab, Promise<CDPSession>>();
  return {
    async send(method, params = {}) {
      const refusal = refusalOf(method, params);
      if (refusal !== undefined) throw new Error(`${method} is refused: ${refusal}`);
      const { tab } = session;
      const link = links.get(tab) ?? session.user.context.newCDPSession(tab.page);
      links.set(tab, link);
      return (await link)
        .send(method as 'Runtime.evaluate', params as never)
        .catch((error: unknown) => {
          throw new Error(causeOf(error));
        });
    },
  };
}
