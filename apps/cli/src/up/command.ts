import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { wholeNumber } from '../whole-number.ts';

export interface UpOptions {
  port: number;
  host: string;
  gridPort?: number;
  data: string;
  slots?: number;
}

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
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option(
      '--grid-port <port>',
      'for runners on other machines; by default, a free one',
      wholeNumber(1, 65_535),
    )
    .option('--data <folder>', 'where everything is stored', join(homedir(), '.matinee'))
    .option(
      '--slots <count>',
      'how many jobs the built-in runner takes at once; 0 starts none',
      wholeNumber(0, 1000),
    )
    .action(async (options: UpOptions) => {
      const { up } = await import('./up.ts');
      await up(options);
    });
}
