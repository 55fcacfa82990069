import { type Command, Option } from 'commander';
import { BadInput } from '../bad-input.ts';
import { wholeNumber } from '../whole-number.ts';

interface RunnerOptions {
  url: string;
  slots?: number;
  labels?: string;
  name?: string;
}

async function join({ url, slots, labels, name }: RunnerOptions): Promise<void> {
  const { env } = process;
  if (!env.MATINEE_TOKEN)
    throw new BadInput(
      'Set MATINEE_TOKEN to a token with the runner role. An admin makes one under Settings.',
    );
  const settings = {
    ...env,
    MATINEE_URL: url,
    MATINEE_RUNNER_SLOTS: slots?.toString(),
    MATINEE_RUNNER_LABELS: labels,
    MATINEE_RUNNER_NAME: name,
  };
  // Browsers inherit the environment, and have no use for the token.
  delete env.MATINEE_TOKEN;
  const [{ runService }, { runnerService }] = await Promise.all([
    import('@matinee/service-kit'),
    import('@matinee/runner-service'),
  ]);
  await runService(runnerService, settings);
}

export function addRunnerCommand(program: Command): void {
  program
    .command('runner')
    .description('Join a grid and take its jobs. Reads its token from MATINEE_TOKEN.')
    .addOption(
      new Option('--url <url>', "the gateway's address").env('MATINEE_URL').makeOptionMandatory(),
    )
    .addOption(
      new Option('--slots <count>', 'how many jobs it takes at once')
        .env('MATINEE_RUNNER_SLOTS')
        .argParser(wholeNumber(1, 1000)),
    )
    .addOption(
      new Option('--labels <name=value,…>', 'labels that runs can require').env(
        'MATINEE_RUNNER_LABELS',
      ),
    )
    .addOption(new Option('--name <name>', "by default, the machine's").env('MATINEE_RUNNER_NAME'))
    .action(join);
}
