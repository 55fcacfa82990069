import { setMaxListeners } from 'node:events';
import { BadInput } from '../bad-input.ts';
import { paint } from '../style.ts';
import type { RunOptions } from './command.ts';
import { loadSuite } from './load/load-suite.ts';
import { openReportFiles } from './report/report-files.ts';
import { TerminalReport } from './report/terminal.ts';
import type { RunSuite, Suite } from './suite.ts';

/** npm passes on a Ctrl-C that its child has already had, so two at once count as one. */
const echoMs = 500;

async function chooseWay(suite: Suite, options: RunOptions): Promise<RunSuite> {
  const { runHere } = await import('./here/run-here.ts');
  return runHere(suite, options);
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
  const suite = await loadSuite(paths, options);
  const overwritten = [options.json, options.junit].find((file) =>
    /\.test\.(ya?ml|json)$/i.test(file ?? ''),
  );
  if (overwritten) throw new BadInput(`${overwritten}: a report can't be written to a test file`);
  const runSuite = await chooseWay(suite, options);
  const writeReports = openReportFiles(options);

  const cancel = new AbortController();
  setMaxListeners(0, cancel.signal);
  const report = new TerminalReport(suite, cancel.signal);
  cancelOnSignals(cancel, report);
  const results = await runSuite(report, cancel.signal);
  report.summarise(results);
  writeReports(results);
  return results.every(({ status }) => status === 'passed') ? 0 : 1;
}
