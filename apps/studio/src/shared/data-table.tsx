import { Table, type TableProps, type TableThProps } from '@mantine/core';
import type { ReactElement } from 'react';

interface DataTableProps extends TableProps {
  /** Each heading with its column's width, or with all the props of its cell. */
  columns: Record<string, number | string | undefined | TableThProps>;
  /** The width of a last column for buttons, which has no heading. */
  actionsWidth?: number;
  headClass?: string;
}

/** A table with fixed columns, whose children are its rows. */
export function DataTable({
  columns,
  actionsWidth,
  headClass,
  children,
  ...table
}: DataTableProps): ReactElement {
  return (
    <Table layout="fixed" {...table}>
      <Table.Thead className={headClass}>
        <Table.Tr fz="xs" c="dimmed">
          {Object.entries(columns).map(([heading, cell]) => (
            <Table.Th key={heading} {...(typeof cell === 'object' ? cell : { w: cell })}>
              {heading}
            </Table.Th>
          ))}
          {actionsWidth && <Table.Td w={actionsWidth} />}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>{children}</Table.Tbody>
    </Table>
  );
}
