import { Anchor, Group, Table } from '@mantine/core';
import type { ReactElement } from 'react';
import { Muted } from '../../shared/text.tsx';
import { formatBytes } from '../../shared/units.tsx';
import type { Run } from '../queries.ts';
import { isTrace, OpenTrace } from './open-trace.tsx';

export function Artifacts({ run: { artifacts } }: { run: Run }): ReactElement {
  if (artifacts.length === 0) return <Muted>No files are stored for this run.</Muted>;
  // The pictures are many, and are also seen beside their steps.
  const isPicture = (type: string): number => Number(type.startsWith('image/'));
  const sorted = artifacts.toSorted(
    (one, other) =>
      isPicture(one.contentType) - isPicture(other.contentType) ||
      one.name.localeCompare(other.name, 'en', { numeric: true }),
  );
  return (
    <Table aria-label="Files" maw={520} verticalSpacing={4} horizontalSpacing={0} fz={13}>
      <Table.Tbody>
        {sorted.map((file) => (
          <Table.Tr key={file.name}>
            <Table.Td>
              <Group gap="xs">
                <Anchor href={file.url} download={file.name} inherit>
                  {file.name}
                </Anchor>
                {isTrace(file) && <OpenTrace trace={file} compact />}
              </Group>
            </Table.Td>
            <Table.Td ta="right" c="dimmed">
              {formatBytes(file.size)}
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
