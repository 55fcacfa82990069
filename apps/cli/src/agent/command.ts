import type { Command } from 'commander';
import { pairs } from '../pairs.ts';
import type { AgentOptions } from './options.ts';

export function addAgentCommand(program: Command): void {
  program
    .command('agent')
    .description(
      'Run Markdown tests on a server. Exits 0 if all passed, 1 if not, and 2 on bad input.',
    )
    .argument('<paths...>', 'Markdown files, or folders of them')
    .option('--server <url>', 'with its token in MATINEE_TOKEN', 'http://localhost:5770')
    .option('--namespace <name>', "by default, the token's own")
    .option('--saved', "the paths are the server's own files, and / is all of them")
    .option('--base-url <url>', "the deployment to test, in place of each test's own")
    .option('--environment <name>', "one of the server's environments")
    .option('--var <name=value>', 'set a variable; can be repeated', pairs)
    .option('--label <name=value>', 'a label that the runner must have; can be repeated', pairs)
    .option('--local-runner', 'use a browser on this machine, for an app that only it can reach')
    .option('--profile <name>', 'the model, in place of the default one')
    .option('--rerecord', 'have the model record afresh, whatever steps are kept')
    .option('--no-heal', 'fail on a lost target, and ask no model about it')
    .option('--no-video', 'keep no video of replays')
    .option('--quiet', 'print verdicts only')
    .option('--json <file>', 'write the list of results')
    .option('--junit <file>', 'write JUnit XML')
    .action(async (paths: string[], options: AgentOptions) => {
      const { runAgent } = await import('./agent.ts');
      process.exitCode = await runAgent(paths, options);
    });
}
