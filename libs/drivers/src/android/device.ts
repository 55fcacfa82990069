import { AppFault, type Device } from '@matinee/replay';
import { aimAt, press } from './actions.ts';
import { clearData, launch, openLink } from './apps.ts';
import { homeKey, pressKey, putKeyboardAway } from './keys.ts';
import type { Phone } from './phone.ts';
import { saveAppData } from './snapshots.ts';
import { strokeAcross, touch } from './touch.ts';

const maxLogLines = 500;

function rotator(phone: Phone): Device['rotate'] {
  let isRemembered = false;
  return async (to) => {
    if (!isRemembered) {
      const setting = ['system', 'accelerometer_rotation'];
      const followsSensor = (await phone.shell('settings', 'get', ...setting)).trim() === '1';
      const before = await phone.automator.getOrientation();
      phone.cleanups.push(async ({ automator, shell }) => {
        await automator.setOrientation(before);
        if (followsSensor) await shell('settings', 'put', ...setting, '1');
      });
      isRemembered = true;
    }
    await phone.automator.setOrientation(to.toUpperCase()).catch(() => undefined);
    if ((await phone.automator.getOrientation()).toLowerCase() !== to)
      throw new AppFault(
        `The screen didn't turn to ${to}. The app may be locked to one orientation`,
      );
  };
}

/** On somebody's own phone, or with an allowlist of apps, what other apps log is theirs. */
async function readLog(phone: Phone): Promise<string[]> {
  const lines = await phone.crashes.read();
  const processes = phone.isPersonal || phone.allowlist ? await phone.processes() : undefined;
  return lines
    .filter(
      (line) => !processes || phone.opened.has(processes.get(line.split(/ +/)[2] ?? '') ?? ''),
    )
    .slice(-maxLogLines)
    .map((line) => phone.hideCodes(line));
}

export function deviceOf(phone: Phone): Device {
  return {
    app: () => phone.app,
    async checkApp() {
      phone.checkRules();
      await phone.crashes.check();
    },
    log: () => readLog(phone),
    longPress: (element, ms) => press(phone, element, ms),
    async swipe(element, direction) {
      await putKeyboardAway(phone);
      const point = element && (await aimAt(phone, element));
      if (point && 'obstacle' in point) return point;
      const { box, withheld } = await phone.screen();
      if (withheld) throw new AppFault(`${withheld} is in front, outside the "origins"`);
      await touch(phone, strokeAcross(element?.box ?? box, direction));
      return undefined;
    },
    async back() {
      // Or it would only close the keyboard, on devices that show one.
      await putKeyboardAway(phone);
      await pressKey(phone, 'Back');
    },
    home: () => phone.automator.pressKeyCode(homeKey),
    rotate: rotator(phone),
    launch: (app, restart) => launch(phone, app, restart),
    openLink: (url, app) => openLink(phone, url, app),
    clearData: () => clearData(phone),
    saveData: () => saveAppData(phone),
    async setPermission(permission, isGranted) {
      const name = permission.includes('.') ? permission : `android.permission.${permission}`;
      phone.shouldRun &&= isGranted;
      await phone.shell('pm', isGranted ? 'grant' : 'revoke', phone.ownApp, name);
    },
  };
}
