import { BadInput } from '@matinee/basics';
import type { Command } from 'commander';
import type { DataOptions, RestoreOptions } from './options.ts';

const dataOption = [
  '--data <folder>',
  'the data folder of `matinee up`; by default, MATINEE_DATABASE_URL if it is set, else ~/.matinee',
] as const;

/** A database or a store that fails is no fault of ours, so it gets a line and not a stack. */
async function attempt(what: string, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (error instanceof BadInput || !(error instanceof Error)) throw error;
    console.error(`Could not ${what}: ${error.message || Reflect.get(error, 'code')}`);
    process.exitCode = 1;
  }
}

export function addDataCommands(program: Command): void {
  program
    .command('backup')
    .description(
      'Write all data to one file, without the encryption key. Runs may go on meanwhile.',
    )
    .argument('<file>', 'a new file, or - for standard output')
    .option(...dataOption)
    .action(async (file: string, options: DataOptions) => {
      const { backup } = await import('./backup.ts');
      await attempt('back up', () => backup(file, options));
    });
  program
    .command('restore')
    .description('Fill an empty, stopped installation from a backup.')
    .argument('<file>', 'the backup, or - for standard input')
    .option(...dataOption)
    .option(
      '--keys <file>',
      "the old data folder's keys.json; by default, MATINEE_PII_ENCRYPTION_KEY",
    )
    .action(async (file: string, options: RestoreOptions) => {
      const { restore } = await import('./restore.ts');
      await attempt('restore', () => restore(file, options));
    });
  program
    .command('rotate-key')
    .description('Encrypt all secrets, sign-ins and notification channels under a new key.')
    .option(...dataOption)
    .action(async (options: DataOptions) => {
      const { rotateKey } = await import('./rotate-key.ts');
      await attempt('rotate the key', () => rotateKey(options));
    });
}
