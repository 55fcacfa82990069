import type { Comment } from '@babel/types';

/** What the comments between two statements say. */
export interface Remarks {
  /** The steps that the exporter commented out. */
  disabled: { name?: string; code: string }[];
  /** The name of the step that follows. */
  name?: string;
}

const isCodeLine =
  /^(await |vars[.[]|answerNextDialog\(|(began|passed)\.set\(|if \(passed|for \(let round|\}|const count|expect\(|throw new|Use )/;
const isCaveat = /^(The sign-in isn't exported|Playwright tries the last route)/;

export function remarksIn(comments: Comment[] | null | undefined): Remarks {
  const remarks: Remarks = { disabled: [] };
  let open: Remarks['disabled'][number] | undefined;
  for (const { type, value } of comments ?? []) {
    const line = value.trim();
    if (type !== 'CommentLine' || isCaveat.test(line.replace(/^\/\/ /, ''))) continue;
    if (line === 'Disabled:') {
      remarks.disabled.push((open = { name: remarks.name, code: '' }));
      remarks.name = undefined;
    } else if (
      open &&
      (line.startsWith('//') ||
        (isCodeLine.test(line) && (open.code === '' || /[;{}]$/.test(line))))
    )
      open.code += `${line}\n`;
    else {
      open = undefined;
      remarks.name = line.slice(0, 500) || undefined;
    }
  }
  return remarks;
}
