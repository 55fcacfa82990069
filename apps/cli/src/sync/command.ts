import type { Command } from 'commander';
import type { SyncOptions } from './options.ts';

export const withServer = (command: Command): Command =>
  command
    .requiredOption('--server <url>', 'the server; the token is in MATINEE_TOKEN')
    .option('--namespace <name>', "by default, the token's own");

export function addSyncCommands(program: Command): void {
  const add = (name: string, description: string, winner: string): Command =>
    withServer(program.command(name).description(description))
      .argument('<folder>', "the folder that mirrors the server's tests")
      .option('--force', `where both sides have changed a test, ${winner} wins`)
      .option('--dry-run', 'say what would change, and change nothing');

  add('pull', "Write a server's tests into a folder, to keep in git.", "the server's").action(
    async (folder: string, options: SyncOptions) => {
      const { pull } = await import('./pull.ts');
      process.exitCode = await pull(folder, options);
    },
  );
  add('push', "Save a folder's tests on a server.", 'the file').action(
    async (folder: string, options: SyncOptions) => {
      const { push } = await import('./push.ts');
      process.exitCode = await push(folder, options);
    },
  );
}
