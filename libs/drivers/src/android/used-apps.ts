// Keeps what one namespace's jobs left in a device's apps from the next namespace.
import { rethrowAfter } from '../base/errors.ts';
import type { Shell } from './adb.ts';
import { clearDataOf, launcherActivityOf } from './apps.ts';

// The list is kept on the device, and written before an app is used, so that it outlasts a killed runner.
const setting = ['global', 'matinee_used_apps'];
/** Marks an app that the device didn't have until a job installed it. */
const added = '+';

async function remove(shell: Shell, entry: string): Promise<void> {
  const app = entry.replace(added, '');
  if (entry !== app) {
    const isThere = await shell('pm', 'path', app).catch(() => '');
    if (isThere) await shell('pm', 'uninstall', app);
    // What has no icon is a part of the system, such as its dialogs.
  } else if (await launcherActivityOf(shell, app)) await clearDataOf(shell, app);
}

/** The apps that a namespace has used since the device last served another. */
export class UsedApps {
  private constructor(
    private readonly shell: Shell,
    private readonly namespace: string,
    private readonly entries: Set<string>,
  ) {}

  /** Rejects if another namespace's data can't be removed, and the job must then not start. */
  static async handTo(namespace: string, shell: Shell): Promise<UsedApps> {
    const [last, ...entries] = (await shell('settings', 'get', ...setting)).trim().split(',');
    if (last === namespace) return new UsedApps(shell, namespace, new Set(entries));
    for (const entry of entries) await remove(shell, entry);
    const used = new UsedApps(shell, namespace, new Set());
    await used.save();
    return used;
  }

  async note(app: string, { isNew = false } = {}): Promise<void> {
    const entry = isNew ? added + app : app;
    if (this.entries.has(entry) || !/^[\w.]+$/.test(app)) return;
    this.entries.add(entry);
    await this.save().catch(rethrowAfter(() => this.entries.delete(entry)));
  }

  private async save(): Promise<void> {
    await this.shell('settings', 'put', ...setting, [this.namespace, ...this.entries].join());
  }
}
