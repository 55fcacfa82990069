import { Anchor, Badge } from '@mantine/core';
import { formatDuration } from '@matinee/basics';
import type { ConsoleRecord, NetworkRecord, StepPlace } from '@matinee/results';
import { CircleX, TriangleAlert } from 'lucide-react';
import { Fragment, type ReactElement } from 'react';
import { placeId, placeName } from './step-places.ts';
import classes from './records.module.css';

interface EntriesProps<Entry> {
  entries: Entry[];
  /** With it, each entry leads to its step. */
  onSelect?: (id: string) => void;
}

function Repeats({ count }: { count: number }): ReactElement | undefined {
  return count > 1 ? (
    <Badge color="gray" size="sm" px={6}>
      ×{count}
    </Badge>
  ) : undefined;
}

function StepLink({
  step,
  onSelect,
}: { step?: StepPlace } & Pick<EntriesProps<never>, 'onSelect'>): ReactElement | undefined {
  if (!step || !onSelect) return undefined;
  return (
    <Anchor component="button" className={classes.step} onClick={() => onSelect(placeId(step))}>
      {placeName(step)}
    </Anchor>
  );
}

export function ConsoleEntries({ entries, onSelect }: EntriesProps<ConsoleRecord>): ReactElement {
  return (
    <ul className={classes.entries}>
      {entries.map(({ level, text, source, count, step }, index) => {
        const Icon = level === 'error' ? CircleX : TriangleAlert;
        return (
          <li key={index}>
            <Icon size={14} role="img" aria-label={level} data-level={level} />
            <div className={classes.message}>
              {text}
              {source && <div className={classes.minor}>{source}</div>}
            </div>
            <Repeats count={count} />
            <StepLink step={step} onSelect={onSelect} />
          </li>
        );
      })}
    </ul>
  );
}

function Request({ entry }: { entry: NetworkRecord }): ReactElement {
  const { method, url, status, failure, durationMs, count, resourceType } = entry;
  const wentWrong = failure !== undefined || (status ?? 0) >= 400;
  const groups = {
    General: { URL: url, Type: resourceType, ...(failure && { Failure: failure }) },
    'Request headers': entry.requestHeaders,
    'Response headers': entry.responseHeaders,
  };
  return (
    <details className={classes.request}>
      <summary className="mantine-focus-auto">
        <span className={classes.status} data-level={wentWrong ? 'error' : undefined}>
          {status ?? '---'}
        </span>
        <span className={classes.minor}>{method}</span>
        <span className={classes.url}>{url}</span>
        <Repeats count={count} />
        <span className={classes.minor}>
          {failure ?? (durationMs === undefined ? 'unfinished' : formatDuration(durationMs))}
        </span>
      </summary>
      {Object.entries(groups).map(
        ([title, fields]) =>
          fields && (
            <div key={title} className={classes.fields}>
              <b>{title}</b>
              <dl>
                {Object.entries(fields).map(([name, value]) => (
                  <Fragment key={name}>
                    <dt>{name}</dt>
                    <dd>{value}</dd>
                  </Fragment>
                ))}
              </dl>
            </div>
          ),
      )}
    </details>
  );
}

export function NetworkEntries({ entries, onSelect }: EntriesProps<NetworkRecord>): ReactElement {
  return (
    <ul className={classes.entries}>
      {entries.map((entry, index) => (
        <li key={index}>
          <Request entry={entry} />
          <StepLink step={entry.step} onSelect={onSelect} />
        </li>
      ))}
    </ul>
  );
}
