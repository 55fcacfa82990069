import { ActionIcon, Button, Tooltip } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { ArrowLeft, CircleStop, Download } from 'lucide-react';
import type { ReactElement } from 'react';
import { apiUrl } from '../shared/api.ts';
import { useStop } from './queries.ts';

export function BackToRuns(): ReactElement {
  return (
    <Tooltip label="All runs">
      <ActionIcon component={Link} to="/ui/runs" aria-label="All runs" ml={-6}>
        <ArrowLeft size={18} />
      </ActionIcon>
    </Tooltip>
  );
}

export function StopButton({ id, label }: { id: string; label: string }): ReactElement {
  const stop = useStop(id);
  return (
    <Button
      size="xs"
      color="red"
      variant="light"
      leftSection={<CircleStop size={14} />}
      loading={stop.isPending}
      onClick={() => stop.mutate()}
    >
      {label}
    </Button>
  );
}

export function DownloadResult({
  id,
  tryNumber,
}: {
  id: string;
  tryNumber?: number;
}): ReactElement {
  const query = tryNumber === undefined ? '' : `?try=${tryNumber}`;
  return (
    <Tooltip label="Download the result as JSON">
      <ActionIcon
        component="a"
        href={apiUrl(`/api/v1/runner-tasks/${id}${query}`).href}
        download={`result-${id}.json`}
        size="input-xs"
        variant="default"
        aria-label="Download the result as JSON"
      >
        <Download size={16} />
      </ActionIcon>
    </Tooltip>
  );
}
