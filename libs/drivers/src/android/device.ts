import { AppFault, type Device } from '@matinee/replay';
import { aimAt, press } from './actions.ts';
import { clearData, launch, openLink } from './apps.ts';
import { homeKey, pressKey, putKeyboardAway } from './keys.ts';
import type { AndroidSession } from './session.ts';
import { saveAppData } from './snapshots.ts';
import { strokeAcross, touch } from './touch.ts';

const maxLogLines = 500;

function rotator(session: AndroidSession): Device['rotate'] {
  let isRemembered = false;
  return async (to) => {
    if (!isRemembered) {
      const setting = ['system', 'accelerometer_rotation'];
      const followsSensor = (await session.shell('settings', 'get', ...setting)).trim() === '1';
      const before = await session.automator.getOrientation();
      session.cleanups.push(async ({ automator, shell }) => {
        await automator.setOrientation(before);
        if (followsSensor) await shell('settings', 'put', ...setting, '1');
      });
      isRemembered = true;
    }
    await session.automator.setOrientation(to.toUpperCase()).catch(() => undefined);
    if ((await session.automator.getOrientation()).toLowerCase() !== to)
      throw new AppFault(
        `The screen didn't turn to ${to}. The app may be locked to one orientation`,
      );
  };
}

/** On somebody's own phone, or with an allowlist of apps, what other apps log is theirs. */
async function readLog(session: AndroidSession): Promise<string[]> {
  const lines = await session.crashes.read();
  const processes = session.isPersonal || session.allowlist ? await session.processes() : undefined;
  return lines
    .filter(
      (line) => !processes || session.opened.has(processes.get(line.split(/ +/)[2] ?? '') ?? ''),
    )
    .slice(-maxLogLines)
    .map((line) => session.hideCodes(line));
}

export function deviceOf(session: AndroidSession): Device {
  return {
    app: () => session.app,
    async checkApp() {
      session.checkRules();
      await session.crashes.check();
    },
    log: () => readLog(session),
    longPress: (element, ms) => press(session, element, ms),
    async swipe(element, direction) {
      await putKeyboardAway(session);
      const point = element && (await aimAt(session, element));
      if (point && 'obstacle' in point) return point;
      const { box, withheld } = await session.screen();
      if (withheld) throw new AppFault(`${withheld} is in front, outside the "origins"`);
      await touch(session, strokeAcross(element?.box ?? box, direction));
      return undefined;
    },
    async back() {
      // Or it would only close the keyboard, on devices that show one.
      await putKeyboardAway(session);
      await pressKey(session, 'Back');
    },
    home: () => session.automator.pressKeyCode(homeKey),
    rotate: rotator(session),
    launch: (app, restart) => launch(session, app, restart),
    openLink: (url, app) => openLink(session, url, app),
    clearData: () => clearData(session),
    saveData: () => saveAppData(session),
    async setPermission(permission, isGranted) {
      const name = permission.includes('.') ? permission : `android.permission.${permission}`;
      session.shouldRun &&= isGranted;
      await session.shell('pm', isGranted ? 'grant' : 'revoke', session.ownApp, name);
    },
  };
}
