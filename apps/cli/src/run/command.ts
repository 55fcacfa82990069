import { type Command, InvalidArgumentError } from 'commander';

export interface RunOptions {
  baseUrl?: string;
  engine?: string[];
  var?: [name: string, value: string][];
  grep?: RegExp;
  tag?: string[];
  seed?: string;
  storageState?: string;
  secretOrigin?: [name: string, origin: string][];
  workers?: number;
  headed?: boolean;
  pauseOnFailure?: boolean;
  video: boolean;
  trace?: boolean;
  output: string;
  json?: string;
  junit?: string;
}

const list = (text: string, earlier: string[] = []): string[] => [
  ...new Set([...earlier, ...text.split(',').map((item) => item.trim())]),
];

function pairs(text: string, earlier: [string, string][] = []): [string, string][] {
  const split = text.indexOf('=');
  if (split < 1) throw new InvalidArgumentError('Write it as NAME=VALUE.');
  return [...earlier, [text.slice(0, split), text.slice(split + 1)]];
}

function count(text: string): number {
  if (!/^[1-9]\d{0,2}$/.test(text)) throw new InvalidArgumentError('Give a number from 1 to 999.');
  return Number(text);
}

function pattern(text: string): RegExp {
  try {
    return new RegExp(text, 'i');
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

export function addRunCommand(program: Command): void {
  program
    .command('run')
    .description('Replay test files. Exits 0 if all passed, 1 if not, and 2 on bad input.')
    .argument('<paths...>', 'test files, or folders with *.test.yaml and *.test.json files')
    .optionsGroup('What to run:')
    .option('--grep <pattern>', 'only tests whose name matches this regular expression', pattern)
    .option('--tag <tag>', 'only tests with this tag; repeat it for any of several', list)
    .option('--engine <engine>', 'the browser, by default chromium; repeat it for several', list)
    .optionsGroup('With what:')
    .option('--base-url <url>', "the deployment to test, in place of each test's baseUrl")
    .option('--var <name=value>', 'set a variable; can be repeated', pairs)
    .option('--seed <seed>', 'repeat the generated values of an earlier run')
    .option('--storage-state <file>', 'start signed in, from a saved storage state')
    .option(
      '--secret-origin <name=origin>',
      'refuse a secret anywhere else; can be repeated',
      pairs,
    )
    .optionsGroup('How:')
    .option('--workers <count>', 'how many tests run at once', count)
    .option('--headed', 'show the browser')
    .option('--pause-on-failure', 'keep the page open after a failure, until you press Enter')
    .optionsGroup('Evidence and reports:')
    .option('--no-video', 'keep no video, and a picture only of a failure')
    .option('--trace', 'keep a Playwright trace')
    .option('--output <folder>', 'where evidence goes', 'matinee-results')
    .option('--json <file>', 'write the list of results')
    .option('--junit <file>', 'write JUnit XML')
    .action(async (paths: string[], options: RunOptions) => {
      const { run } = await import('./run.ts');
      process.exitCode = await run(paths, options);
    });
}
