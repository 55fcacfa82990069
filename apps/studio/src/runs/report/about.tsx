import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { type ReactElement, type ReactNode } from 'react';
import { signInsQuery } from '../../shared/lists.ts';
import { reportPath, type Run } from '../queries.ts';
import { FactList } from './fact-list.tsx';

const exactly = (time?: string): string | undefined => time && new Date(time).toLocaleString();

export function About({ run }: { run: Run }): ReactElement {
  const { seed, networkRules } = run.resultData.extras;
  const { description, priority, owner, links } = run.about;
  const { viewport, storageStateId } = run.start ?? {};
  const signIns = useQuery({ ...signInsQuery, enabled: storageStateId !== undefined }).data;
  const shown = run.tries[run.try - 1];
  const matched = Object.entries(networkRules ?? {})
    .filter(([, count]) => count > 0)
    .map(([action, count]) => `${count} ${action}`);
  const facts: Record<string, ReactNode> = {
    Description: description && <span style={{ whiteSpace: 'pre-wrap' }}>{description}</span>,
    Priority: priority,
    Owner: owner,
    Links:
      links?.length &&
      links.map(({ url, title }, index) => (
        <div key={index}>
          <a href={url} target="_blank" rel="noreferrer">
            {title ?? url}
          </a>
        </div>
      )),
    [run.tool ? 'Received' : 'Asked for']: `${exactly(run.createdAt)}, by ${run.createdBy}`,
    Started: !run.tool && exactly(run.startedAt),
    Ended: !run.tool && exactly(run.finishedAt),
    Viewport: viewport,
    'Saved sign-in': signIns?.find(({ id }) => id === storageStateId)?.name ?? storageStateId,
    Runner: shown?.runner,
    Try: `${run.try} of ${run.tries.length}`,
    Attempts: !run.tool && shown?.attempts,
    'Network rules': networkRules && (matched.join(', ') || 'No request matched'),
    Seed: seed,
    File: run.file,
    Version: run.version,
    Branch: run.branch,
    Commit: run.commit,
    Id: run.id,
    Batch: (
      <Link to={reportPath} params={{ runId: run.batchId }}>
        The runs that were started with this one
      </Link>
    ),
    History: (
      <Link to="/ui/runs" search={{ test: run.testKey }}>
        Every run of this test
      </Link>
    ),
  };
  return <FactList facts={facts} />;
}
