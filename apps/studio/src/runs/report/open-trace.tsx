import { Button } from '@mantine/core';
import { dataOf } from '@matinee/api-client';
import type { Artifact } from '@matinee/results';
import { useMutation } from '@tanstack/react-query';
import { ScanSearch } from 'lucide-react';
import type { ReactElement } from 'react';
import { api } from '../../shared/api.ts';
import { triggerOf } from '../../shared/forms.ts';

export const isTrace = ({ name }: Artifact): boolean => /^trace[\w-]*\.zip$/.test(name);

export function OpenTrace({
  trace,
  compact,
}: {
  trace: Artifact;
  compact?: boolean;
}): ReactElement {
  const path = { id: /\/artifacts\/([^/]+)/.exec(trace.url)?.[1] ?? '', name: trace.name };
  const open = useMutation({
    mutationFn: () =>
      dataOf(api.GET('/api/v1/artifacts/{id}/{name}/viewer-link', { params: { path } })),
    onSuccess: ({ url }) => void window.open(url, '_blank', 'noreferrer'),
    meta: { failure: "The trace can't be opened" },
  });
  return (
    <Button
      variant="default"
      size={compact ? 'compact-xs' : 'xs'}
      aria-label={compact ? `Open ${trace.name}` : undefined}
      leftSection={!compact && <ScanSearch size={14} />}
      {...triggerOf(open)}
    >
      {compact ? 'Open' : 'Open the trace'}
    </Button>
  );
}
