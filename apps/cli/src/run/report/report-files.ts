import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { junitReport, type ReportedResult } from '@matinee/results';
import type { RunOptions } from '../command.ts';
import { faultIn } from '../load/files.ts';

const formats = {
  json: (results: ReportedResult[]) => `${JSON.stringify(results, undefined, 2)}\n`,
  junit: junitReport,
};

function write(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  } catch (error) {
    throw faultIn(file, error);
  }
}

/**
 * Empties the report files now, so that a bad path shows before the tests run and an old pass never
 * outlives a run that was killed. Gives the function that fills them.
 */
export function openReportFiles(options: RunOptions): (results: ReportedResult[]) => void {
  const reports = Object.entries(formats).flatMap(([name, format]) => {
    const file = options[name as keyof typeof formats];
    return file === undefined ? [] : [{ file, format }];
  });
  for (const { file } of reports) write(file, '');
  return (results) => {
    for (const { file, format } of reports) write(file, format(results));
  };
}
