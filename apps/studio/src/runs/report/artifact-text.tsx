import { isFinished } from '@matinee/results';
import { skipToken, useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { fetchArtifact } from '../../shared/api.ts';
import { Failure, Loading } from '../../shared/page.tsx';
import { Muted } from '../../shared/text.tsx';
import type { Run } from '../queries.ts';

const readText = async (url: string): Promise<string> => (await fetchArtifact(url)).text();

interface ArtifactProps {
  run: Run;
  name: string;
  /** Why a run that has ended may lack it. */
  none: string;
  children: (text: string) => ReactElement;
}

export function ArtifactText({ run, name, none, children }: ArtifactProps): ReactElement {
  const url = run.artifacts.find((artifact) => artifact.name === name)?.url;
  const { data, error, refetch } = useQuery({
    queryKey: ['artifact', url],
    queryFn: url === undefined ? skipToken : () => readText(url),
    staleTime: Infinity,
  });
  if (data !== undefined) return children(data);
  if (error) return <Failure error={error} retry={refetch} />;
  if (url !== undefined) return <Loading />;
  const why = run.evidenceExpired ? 'These records have expired.' : none;
  return <Muted>{isFinished(run.status) ? why : 'This shows once the run ends.'}</Muted>;
}
