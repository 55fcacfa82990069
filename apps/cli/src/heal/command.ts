import { Argument, type Command } from 'commander';

export function addHealCommand(program: Command): void {
  program
    .command('heal')
    .description("List the last run's heals, write them into their tests, or reject them.")
    .addArgument(new Argument('[decision]', 'with none, list them').choices(['accept', 'reject']))
    .argument('[numbers...]', 'which heals; by default, all')
    .option('--output <folder>', "the run's output folder", 'matinee-results')
    .action(
      async (
        decision: 'accept' | 'reject' | undefined,
        numbers: string[],
        { output }: { output: string },
      ) => {
        const { reviewHeals } = await import('./heal.ts');
        reviewHeals(decision, numbers, output);
      },
    );
}
