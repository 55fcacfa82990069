import { counted } from '@matinee/basics';
import type { Warning } from '@matinee/results';
import { TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import { Notice } from './notice.tsx';
import classes from './report.module.css';

/** More than these would push the steps off the screen, so they start folded. */
const maxUnfolded = 3;

export function WarningsNotice({ warnings }: { warnings: Warning[] }): ReactElement | undefined {
  if (warnings.length === 0) return undefined;
  return (
    <Notice icon={TriangleAlert} color="orange" role="note" aria-label="Warnings">
      <details className={classes.folded} open={warnings.length <= maxUnfolded}>
        <summary>{counted(warnings.length, 'warning')}</summary>
        <ul tabIndex={0}>
          {warnings.map(({ message, step }, index) => (
            <li key={index}>
              {message}
              {step !== undefined && <small> · During: {step}</small>}
            </li>
          ))}
        </ul>
      </details>
    </Notice>
  );
}
