// Appium is large and only Android needs it, so `matinee install android` gives it a folder of its own.
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

export const appiumInstall = {
  /** Has the `package.json` and the lockfile that pin it. */
  from: fileURLToPath(new URL('../../appium', import.meta.url)),
  to: join(homedir(), '.cache/matinee/appium'),
};

/** The folder of one of Appium's packages, in that install or beside Matinee. */
export function findAppium(name = 'appium-uiautomator2-driver'): string | undefined {
  const paths = [appiumInstall.to, appiumInstall.from];
  try {
    return dirname(createRequire(import.meta.url).resolve(`${name}/package.json`, { paths }));
  } catch {
    return undefined;
  }
}

export async function importAppium<Module>(name: string, file: string): Promise<Module> {
  const folder = findAppium(name);
  if (!folder) throw new Error("Android needs Appium's driver. Run: matinee install android");
  return (await import(/* @vite-ignore */ pathToFileURL(join(folder, file)).href)) as Module;
}
