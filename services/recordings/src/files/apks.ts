import { BadApk, readApk } from '@matinee/apk';

export interface App {
  app: string;
  appVersion?: string;
}

export function readApp(data: Buffer): App {
  const { package: app, versionName, versionCode } = readApk(data);
  const version = versionName ?? versionCode?.toString();
  return { app, appVersion: version?.replaceAll('\0', '').slice(0, 100) };
}

/** Refuses nothing, as a file for an `upload` step may be a broken APK on purpose. */
export function appIn({ name, data }: { name: string; data: Buffer }): App | undefined {
  try {
    return /\.apk$/i.test(name) ? readApp(data) : undefined;
  } catch (error) {
    if (error instanceof BadApk) return undefined;
    throw error;
  }
}
