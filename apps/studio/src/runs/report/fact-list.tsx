import { Fragment, type ReactElement, type ReactNode } from 'react';
import classes from './report.module.css';

/** Labelled values. One that is empty is left out. */
export function FactList({ facts }: { facts: Record<string, ReactNode> }): ReactElement {
  return (
    <dl className={classes.about}>
      {Object.entries(facts)
        .filter(([, value]) => Boolean(value))
        .map(([label, value]) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}
