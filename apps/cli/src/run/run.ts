import { setMaxListeners } from 'node:events';
import { blocks } from '@matinee/results';
import { BadInput } from '../bad-input.ts';
import { concludeHealing } from '../heal/after-run.ts';
import { loadFingerprints } from '../heal/suite-fingerprints.ts';
import { paint } from '../style.ts';
import type { RunOptions } from './command.ts';
import { loadSuite } from './load/load-suite.ts';
import { openReportFiles } from './report/report-files.ts';
import { TerminalReport } from './report/terminal.ts';
import type { RunSuite, Suite } from './suite.ts';

/** npm passes on a Ctrl-C that its child has already had, so two at once count as one. */
const echoMs = 500;
const onlyOnServer = ['namespace', 'environment', 'label', 'retries', 'branch', 'commit'] as const;

async function chooseWay(suite: Suite, options: RunOptions): Promise<RunSuite> {
  if (options.server !== undefined) {
    const { runOnServer } = await import('./server/run-on-server.ts');
    return runOnServer(options.server, suite, options);
  }
  const misplaced = onlyOnServer.find((option) => options[option] !== undefined);
  if (misplaced) throw new BadInput(`--${misplaced} goes with --server`);
  const { runHere } = await import('./here/run-here.ts');
  return runHere(suite, options);
}

function repeated(suite: Suite, times = 1): Suite {
  if (times === 1) return suite;
  const rounds = Array.from({ length: times }, (_unused, index) => index + 1);
  return {
    ...suite,
    runs: rounds.flatMap((round) => suite.runs.map((one) => ({ ...one, round }))),
  };
}

function cancelOnSignals(cancel: AbortController, report: TerminalReport): void {
  let first: number | undefined;
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.on(signal, () => {
      first ??= performance.now();
      if (performance.now() - first > echoMs) process.exit(1);
      if (cancel.signal.aborted) return;
      report.print([
        paint('yellow', 'Cancelling. "after" steps still run; Ctrl-C again stops at once.'),
      ]);
      cancel.abort();
    });
  }
}

/** Loads a suite, runs it and reports on it. Gives the exit code. */
export async function run(paths: string[], options: RunOptions): Promise<number> {
  const { server, environment } = options;
  const fromServer =
    server && environment
      ? await (
          await import('./server/run-on-server.ts')
        ).readEnvironment(server, environment, options)
      : {};
  const suite = repeated(await loadSuite(paths, options, fromServer), options.repeat);
  const overwritten = [options.json, options.junit].find((file) =>
    /\.test\.(ya?ml|json)$/i.test(file ?? ''),
  );
  if (overwritten) throw new BadInput(`${overwritten}: a report can't be written to a test file`);
  loadFingerprints(suite);
  const runSuite = await chooseWay(suite, options);
  const writeReports = openReportFiles(options);

  const cancel = new AbortController();
  setMaxListeners(0, cancel.signal);
  const report = new TerminalReport(suite, cancel.signal);
  cancelOnSignals(cancel, report);
  const results = await runSuite(report, cancel.signal);
  const healing = concludeHealing(suite, results, options);
  report.summarise(results);
  if (healing.length > 0) report.print(healing);
  writeReports(results);
  return results.some(blocks) ? 1 : 0;
}
