import { type Command, Option } from 'commander';

export function addExportCommand(program: Command): void {
  program
    .command('export')
    .description('Print a test as code. Save it beside the test, where its uploads are.')
    .argument('<file>', 'a test file')
    .addOption(
      new Option(
        '--format <format>',
        "the kind of code; by default, that of the test's platform",
      ).choices(['playwright', 'appium']),
    )
    .action(async (file: string, { format }: { format?: string }) => {
      const { exportFile } = await import('./export.ts');
      process.stdout.write(await exportFile(file, format));
    });
}
