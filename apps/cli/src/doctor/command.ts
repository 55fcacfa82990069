import type { Command } from 'commander';

export interface DoctorOptions {
  install?: boolean;
  yes?: boolean;
  quiet?: boolean;
  forRunner?: boolean;
}

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('Say which programs were found, and what each missing one would enable.')
    .option('--install', 'install what is missing: as root at once, else after asking')
    .option('--yes', "with --install, don't ask")
    .option('--for-runner', 'leave out what only matinee up needs')
    .option('--quiet', 'say nothing of what was found')
    .action(async (options: DoctorOptions) => {
      const { doctor } = await import('./doctor.ts');
      process.exitCode = await doctor(options);
    });
}
