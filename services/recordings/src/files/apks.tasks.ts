import { BadApk, readApk } from '@matinee/apk';
import { invalid, Refusal } from '@matinee/service-kit';
import { type App, isApk } from './apks.ts';

export function readApp({ name, data }: { name: string; data: Buffer }): App {
  try {
    const { package: app, versionName, versionCode } = readApk(data);
    const version = versionName ?? versionCode?.toString();
    return { app, appVersion: version?.replaceAll('\0', '').slice(0, 100) };
  } catch (error) {
    throw error instanceof BadApk ? invalid(`${name}: ${error.message}`) : error;
  }
}

/** Refuses nothing, as a file for an `upload` step may be a broken APK on purpose. */
export function appIn(file: { name: string; data: Buffer }): App | undefined {
  try {
    return isApk(file.name) ? readApp(file) : undefined;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
