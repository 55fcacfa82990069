import { ActionIcon, Menu } from '@mantine/core';
import { CircleStop, Download } from 'lucide-react';
import type { ReactElement } from 'react';
import { apiUrl } from '../shared/api.ts';
import { BackLink, SmallButton } from '../shared/controls.tsx';
import { triggerOf } from '../shared/forms.ts';
import { useStop } from './queries.ts';

export const BackToRuns = (): ReactElement => <BackLink label="All runs" to="/ui/runs" />;

export function StopButton({ id, label }: { id: string; label: string }): ReactElement {
  const stop = useStop(id);
  return (
    <SmallButton color="red" variant="light" icon={CircleStop} {...triggerOf(stop)}>
      {label}
    </SmallButton>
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
