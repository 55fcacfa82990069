import type { ReactElement } from 'react';
import type { Session } from '../live/session.ts';
import { $api, withId } from '../shared/api.ts';
import { CopyIcon } from '../shared/no-runner.tsx';
import { Caption } from '../shared/text.tsx';
import classes from './android.module.css';

export function LogText({ text }: { text: string }): ReactElement {
  return (
    <div className={classes.log}>
      {/* Reversed, so that it stays at its end as lines come. */}
      <div role="log" aria-label="Device log" tabIndex={0}>
        <pre>{text || 'The device has logged nothing.'}</pre>
      </div>
      <CopyIcon text={text} what="the log" />
    </div>
  );
}

/** Each read takes the device's time, so it is followed only while it is shown. */
export function LiveDeviceLog({ session }: { session: Session }): ReactElement {
  const { sessionId, status } = session;
  const { data, error } = $api.useQuery(
    'get',
    '/api/v1/live-sessions/{id}/device-log',
    withId(sessionId),
    { enabled: status === 'open', refetchInterval: 2000 },
  );
  return data ? (
    <LogText text={data.lines.join('\n')} />
  ) : (
    <Caption p="sm">
      {error?.message ?? (status === 'ended' ? 'This session has ended.' : 'Reading the log…')}
    </Caption>
  );
}
