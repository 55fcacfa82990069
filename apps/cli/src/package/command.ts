import type { Command } from 'commander';
import { withServer } from '../sync/command.ts';
import type { ExportOptions, ImportOptions } from './options.ts';

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addPackageCommand(program: Command): void {
  const command = program
    .command('package')
    .description('Carry tests to another install, with their sub-flows and files.');
  withServer(command.command('export'))
    .description('Write a package. By default it holds every test.')
    .argument('<file>', 'the zip file to write')
    .option('--folder <folder>', 'the tests in this folder; can be repeated', repeated)
    .option('--tag <tag>', 'the tests with this tag; can be repeated', repeated)
    .option('--id <id>', 'this test; can be repeated', repeated)
    .action(async (file: string, options: ExportOptions) => {
      const { exportPackage } = await import('./package.ts');
      await exportPackage(file, options);
    });
  withServer(command.command('import'))
    .description("Save a package's tests as new ones, all or none.")
    .argument('<file>', 'a package')
    .option('--folder <folder>', 'the folder to put them in')
    .option('--dry-run', 'check it and say what it needs, and save nothing')
    .action(async (file: string, options: ImportOptions) => {
      const { importPackage } = await import('./package.ts');
      await importPackage(file, options);
    });
}
