import type { Command } from 'commander';
import { addEmulationOptions } from '../emulation-options.ts';
import type { RecordOptions } from './options.ts';

export function addRecordCommand(program: Command): void {
  const command = program
    .command('record')
    .description('Record a test in a browser window on this machine.')
    .argument('<url>', 'the address to start at')
    .option(
      '-o, --output <file>',
      'write the test here as you go, in place of printing it at the end',
    )
    .option('--name <name>', "the test's name; by default, the first page's title")
    .option('--viewport <size>', 'by default, 1280x720')
    .option('--storage-state <file>', 'start signed in, from a saved storage state')
    .option('--save-sign-in <file>', 'save the sign-in at the end, for --storage-state');
  addEmulationOptions(command).action(async (url: string, options: RecordOptions) => {
    const { record } = await import('./record.ts');
    await record(url, options);
  });
}
