import type { TaskSettings } from '../conversations/schemas.ts';

export type AppChoice = Pick<
  TaskSettings,
  'existingAppId' | 'apk' | 'deviceLeaseId' | 'snapshotId'
>;

interface WebSite {
  platform?: undefined;
  baseUrl: string;
  origins: string[];
}

interface AppSite extends AppChoice {
  platform: 'android';
  origins: string[];
}

/** Where a task may go. The session itself refuses any other page or app, whatever leads there. */
export type Site = WebSite | AppSite;

/** An app that asks for a permission can't go on until one of these is answered. */
const permissionDialogs = ['com.android', 'com.google.android'].flatMap((maker) =>
  ['permissioncontroller', 'packageinstaller'].map((name) => `android-app://${maker}.${name}`),
);

export const namesAnApp = ({ existingAppId, apk, deviceLeaseId, snapshotId }: AppChoice): boolean =>
  (existingAppId ?? apk ?? deviceLeaseId ?? snapshotId) !== undefined;

export function appSite(choice: AppChoice, origins: string[] = []): AppSite {
  const { existingAppId, apk, deviceLeaseId, snapshotId } = choice;
  const app = { existingAppId, apk, deviceLeaseId, snapshotId };
  return { platform: 'android', ...app, origins: [...permissionDialogs, ...origins] };
}
