import { RecordingsClient } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';

/** `runs` makes up such an id for a test that is sent whole, which nobody can delete. */
export const isUnsaved = (uiTestId: string): boolean => uiTestId.startsWith('file-');

/** Which tests still exist. A deleted test's baselines are closed, until it is restored. */
@Injectable()
export class ExistingTests {
  constructor(private readonly recordings: RecordingsClient) {}

  /** Leaves out the rows of deleted tests, and gives the others their test's present name. */
  async open<Row extends { uiTestId: string; testName?: string }>(rows: Row[]): Promise<Row[]> {
    const ids = [...new Set(rows.map(({ uiTestId }) => uiTestId))];
    if (ids.length === 0) return [];
    const names = new Map(Object.entries((await this.recordings.nameTests({ ids })).names));
    return rows.flatMap((row) => {
      if (isUnsaved(row.uiTestId)) return row;
      const testName = names.get(row.uiTestId);
      return testName === undefined ? [] : { ...row, testName };
    });
  }
}
