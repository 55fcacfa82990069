import { formatPath, InvalidInput, type Problem } from '../validation.ts';

/** A problem with its place in a file. Lines and columns count from 1. */
export interface TextProblem extends Problem {
  line: number;
  column: number;
}

/** Such as `sign-in.test.yaml:4:13: steps[0].type: unknown type "clik"`, which editors can follow. */
export function describeProblem(problem: TextProblem, file?: string): string {
  const { line, column, path, message } = problem;
  const place = file === undefined ? `line ${line}, column ${column}` : `${file}:${line}:${column}`;
  return [place, formatPath(path), message].filter(Boolean).join(': ');
}

export class InvalidText extends InvalidInput {
  constructor(override readonly problems: TextProblem[]) {
    super(problems);
    this.message = problems.map((problem) => describeProblem(problem)).join('\n');
  }

  static at(line: number, message: string): InvalidText {
    return new InvalidText([{ line, column: 1, path: [], message }]);
  }
}
