import { Server } from 'node:http';
import { importAppium } from '../../android/appium.ts';
import type { Automator } from '../../android/automator.ts';
import { phoneOf } from '../../android/connection.ts';
import { WebDriverClient } from '../../backends/webdriver/client.ts';
import { appiumGuard } from '../guards/appium.ts';
import type { StartBrowser } from './browser.ts';
import { reservePorts } from './driver-process.ts';

interface AppiumServer {
  routeConfiguringFunction: (driver: Automator) => unknown;
  server: (options: object) => Promise<Server>;
}

/** Puts Appium's own server in front of the UiAutomator2 session that the runner already has. */
export const startAndroid: StartBrowser = async (_wanted, around) => {
  const { onClose } = around;
  const driver = await around.openDevice();
  onClose(() => driver.close());
  const [phone, { device, cover, lost, screenshot }] = [phoneOf(driver), driver];
  if (!phone || !device) throw new Error('This runner has no device');
  const { automator, serial, app } = phone;

  const [port] = await reservePorts(around);
  const { default: appium } = await importAppium<{ default: AppiumServer }>('appium', 'driver.js');
  const server = await appium.server({
    routeConfiguringFunction: appium.routeConfiguringFunction(automator),
    hostname: '127.0.0.1',
    port,
    allowCors: false,
  });
  // Appium's own `close` waits for connections, and ends the process if they stay.
  onClose(() => Server.prototype.close.call(server).closeAllConnections());
  const client = new WebDriverClient(`http://127.0.0.1:${port}/session/${automator.sessionId}`, {
    platformName: 'Android',
    'appium:automationName': 'UiAutomator2',
    'appium:udid': serial,
    'appium:appPackage': app,
  });
  // The last client's would still hold.
  await client.post('/timeouts', { implicit: 0 });
  return {
    client,
    sockets: {},
    guard: appiumGuard(phone, device),
    observer: { lost, screenshot, start: async () => cover?.start([], []) },
  };
};
