import { startWebKitGtk } from '../../backends/webdriver/webkit-gtk.ts';
import { findWebKitDriver } from '../../engines/webdriver.ts';
import { type StartBrowser, windowSize } from './browser.ts';

export const startWebKit: StartBrowser = async (wanted, { egress, onClose }) => {
  const driver = findWebKitDriver();
  if (!driver)
    throw new Error('The runner lacks WebKitWebDriver. Run `matinee install webkit` on it.');
  if (wanted.wantsDownloads) throw new Error("WebKit can't keep downloads (se:downloadsEnabled)");
  const { 'goog:loggingPrefs': _logging, ...capabilities } = wanted.capabilities;
  const proxy = `socks5://127.0.0.1:${egress.server.port}`;
  const { client, close } = await startWebKitGtk(driver, proxy, capabilities, {
    viewport: windowSize,
  });
  onClose(close);
  // WebKit would type the null key. This presses Shift and lets it go.
  return { client, sockets: {}, silentKeys: '\uE008\uE008' };
};
