import { type Command, Option } from 'commander';
import type { UploadOptions } from './options.ts';

export function addUploadCommand(program: Command): void {
  program
    .command('upload')
    .description("Send another tool's results, as JUnit XML, to a server.")
    .argument('<files...>', 'JUnit XML files, which make one batch')
    .addOption(
      new Option('--server <url>', 'the server; the token is in MATINEE_TOKEN')
        .env('MATINEE_URL')
        .makeOptionMandatory(),
    )
    .option('--namespace <name>', "by default, the token's own")
    .option(
      '--suite <name>',
      "what the tests' history hangs on; by default, the name in package.json or the folder's",
    )
    .option('--branch <name>', "by default, the CI system's")
    .option('--commit <sha>', "by default, the CI system's")
    .option('--environment <name>', 'where the tests ran')
    .option('--gate', 'exit 1 if a test failed that is not in quarantine')
    .action(async (files: string[], options: UploadOptions) => {
      const { upload } = await import('./upload.ts');
      process.exitCode = await upload(files, options);
    });
}
