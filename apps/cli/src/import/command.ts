import type { Command } from 'commander';

export function addImportCommand(program: Command): void {
  program
    .command('import')
    .description('Print a Chrome Recorder, Selenium IDE or Playwright file as YAML tests.')
    .argument('<file>', 'a recording (.json), a project (.side) or a test (.spec.ts)')
    .action(async (file: string) => {
      const { importFile } = await import('./import.ts');
      importFile(file);
    });
}
