import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { wholeNumber } from '../whole-number.ts';
import type { UpOptions } from './options.ts';

export function addUpCommand(program: Command): void {
  program
    .command('up')
    .description('Run the whole platform on this machine.')
    .option(
      '--port <port>',
      'for the studio and the API; 0 takes a free one',
      wholeNumber(0, 65_535),
      5770,
    )
    .option(
      '--host <address>',
      "where that port and the grid's listen; all else stays on loopback",
      '127.0.0.1',
    )
    .option(
      '--grid-port <port>',
      'for runners on other machines; by default, a free one',
      wholeNumber(1, 65_535),
    )
    .addOption(
      new Option(
        '--data <folder>',
        'where everything is stored, for one instance at a time',
      ).default(join(homedir(), '.matinee'), '~/.matinee'),
    )
    .option(
      '--slots <count>',
      'how many jobs the built-in runner takes at once, by default one for each core and at least 2; 0 starts none, as does MATINEE_UI_TESTS_INPROCESS=false',
      wholeNumber(0, 1000),
    )
    .action(async (options: UpOptions) => {
      const { up } = await import('./up.ts');
      await up(options);
    });
}
