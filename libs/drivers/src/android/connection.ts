import type { AddressRule } from '@matinee/guard';
import type { Driver, DriverOptions } from '@matinee/replay';
import { rethrowAfter } from '../base/errors.ts';
import type { Launched, LaunchSettings } from '../base/launcher.ts';
import { createLock } from '../base/lock.ts';
import { shellOn } from './adb.ts';
import { prepareApp } from './apps.ts';
import { followDevices } from './attached.ts';
import type { Automator } from './automator.ts';
import { Phone } from './phone.ts';
import { routeThroughProxy, restoreProxySetting } from './traffic/proxy-setting.ts';
import { UsedApps } from './used-apps.ts';

const phones = new WeakMap<AbortSignal, Phone>();

/** For a WebDriver session, which goes past the driver to Appium. */
export const phoneOf = ({ lost }: Driver): Phone | undefined => phones.get(lost);

/** One device with UiAutomator2 running on it, which takes seconds to start and so serves many runs. */
export class DeviceConnection implements Launched {
  private readonly installed = new Map<string, string>();
  private readonly stopFollowing: () => void;
  private current?: Phone;
  private readonly lock = createLock();
  private isGone = false;

  constructor(
    private readonly serial: string,
    private readonly automator: Automator,
    private readonly settings: LaunchSettings,
  ) {
    this.stopFollowing = followDevices((serials) => {
      if (serials.includes(serial)) return;
      this.isGone = true;
      this.current?.lost.abort(new Error(`The device ${serial} was disconnected`));
    });
  }

  readonly isAlive = (): boolean => !this.isGone;

  /** One job to a device: the next waits until this one has put it back. */
  readonly open = async (options: DriverOptions, addressRule?: AddressRule): Promise<Driver> => {
    const release = await this.lock();
    return this.take(options, addressRule, release).catch(rethrowAfter(release));
  };

  readonly close = async (): Promise<void> => {
    this.stopFollowing();
    await this.automator.deleteSession().catch(() => undefined);
  };

  private async take(
    options: DriverOptions,
    addressRule: AddressRule | undefined,
    release: () => void,
  ): Promise<Driver> {
    const { serial, automator } = this;
    const shell = shellOn(serial);
    const [now, model] = await Promise.all([
      shell('date', '+%s.%N'),
      shell('getprop', 'ro.product.model'),
      shell('input', 'keyevent', 'KEYCODE_WAKEUP'),
      automator.getOrientation(),
      restoreProxySetting(shell),
    ]).catch((error: unknown) => {
      // Its server has died, so the next job gets a new one.
      this.isGone = true;
      throw error;
    });
    const phone = new Phone(
      serial,
      { automator, shell },
      options,
      Number.parseFloat(now),
      this.settings.isPersonal,
    );
    this.current = phone;
    let closing: Promise<void> | undefined;
    const close = (): Promise<void> => (closing ??= phone.cleanUp().finally(release));
    try {
      if (options.namespace !== undefined && !phone.isPersonal)
        phone.usedApps = await UsedApps.handTo(options.namespace, phone.shell);
      const traffic = await routeThroughProxy(phone, addressRule);
      await prepareApp(phone, this.installed);
      const { androidDriver } = await import('./driver.ts');
      const driver = { ...androidDriver(phone, model.trim(), close), traffic };
      phones.set(driver.lost, phone);
      return driver;
    } catch (error) {
      await close();
      throw error;
    }
  }
}
