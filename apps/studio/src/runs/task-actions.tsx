import { ActionIcon, Button, Menu, Tooltip } from '@mantine/core';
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

const reports = {
  html: 'HTML page',
  excel: 'Excel workbook',
  junit: 'JUnit XML',
  markdown: 'Markdown summary',
};

export function DownloadResult({
  id,
  tryNumber,
  isOver,
}: {
  id: string;
  tryNumber?: number;
  isOver: boolean;
}): ReactElement {
  const query = tryNumber === undefined ? '' : `?try=${tryNumber}`;
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon size="input-xs" variant="default" aria-label="Download" title="Download">
          <Download size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {isOver &&
          Object.entries(reports).map(([format, label]) => (
            <Menu.Item
              key={format}
              component="a"
              download
              href={apiUrl(`/api/v1/runner-tasks/${id}/report?format=${format}`).href}
            >
              {label}
            </Menu.Item>
          ))}
        <Menu.Item
          component="a"
          download={`result-${id}.json`}
          href={
            apiUrl(
              `/api/v1/runner-tasks/${id}${isOver && tryNumber === undefined ? '/report?format=json' : query}`,
            ).href
          }
        >
          JSON
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
