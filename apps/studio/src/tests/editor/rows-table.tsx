import { CloseButton, Pagination, Table, Textarea, TextInput, VisuallyHidden } from '@mantine/core';
import { variables } from '@matinee/steps';
import { type ReactElement, useState } from 'react';
import { problemsOf } from '../../steps/blank-values.ts';
import { withField } from '../../steps/fields/field.ts';

export type Row = Record<string, string>;

export const columnsOf = (rows: Row[]): string[] => [...new Set(rows.flatMap(Object.keys))];

const pageSize = 25;

interface ColumnNameProps {
  name: string;
  columns: string[];
  onRename: (name: string) => void;
  onRemove: () => void;
}

/** A name that is wrong or taken isn't applied, as two columns with one name would lose values. */
function ColumnName({ name, columns, onRename, onRemove }: ColumnNameProps): ReactElement {
  const [typed, setTyped] = useState<string>();
  const problemWith = (text: string): string | undefined =>
    text !== name && columns.includes(text)
      ? 'Another column has this name'
      : problemsOf(variables, { [text]: '' })[0]?.message;
  return (
    <TextInput
      size="xs"
      variant="filled"
      styles={{ input: { fontWeight: 600 } }}
      aria-label={`Name of column ${columns.indexOf(name) + 1}`}
      value={typed ?? name}
      error={typed !== undefined && problemWith(typed)}
      onChange={({ currentTarget: { value } }) => {
        setTyped(value);
        if (problemWith(value) === undefined) onRename(value);
      }}
      onBlur={() => setTyped(undefined)}
      rightSection={
        columns.length > 1 && (
          <CloseButton size="sm" aria-label={`Remove the column ${name}`} onClick={onRemove} />
        )
      }
    />
  );
}

const renamed = (row: Row, from: string, to: string): Row =>
  Object.fromEntries(
    Object.entries(row).map(([name, value]) => [name === from ? to : name, value]),
  );

/** Without `onChange` it can only be read. */
export function RowsTable({
  rows,
  onChange,
}: {
  rows: Row[];
  onChange?: (rows: Row[]) => void;
}): ReactElement {
  const columns = columnsOf(rows);
  const pages = Math.ceil(rows.length / pageSize);
  const [seen, setSeen] = useState({ page: 1, count: rows.length });
  // A row that is added is on the last page.
  if (seen.count !== rows.length)
    setSeen({
      page: rows.length === seen.count + 1 ? pages : Math.min(seen.page, pages),
      count: rows.length,
    });
  const first = (seen.page - 1) * pageSize;

  return (
    <>
      <Table.ScrollContainer type="native" minWidth={columns.length * 140} tabIndex={0}>
        <Table
          aria-label="Rows"
          layout="fixed"
          fz="xs"
          horizontalSpacing={onChange ? 3 : 8}
          verticalSpacing={onChange ? 3 : 6}
          withRowBorders={!onChange}
        >
          <Table.Thead>
            <Table.Tr>
              <Table.Th w={44}>
                <VisuallyHidden>Row</VisuallyHidden>
              </Table.Th>
              {columns.map((name, index) => (
                <Table.Th key={index}>
                  {onChange ? (
                    <ColumnName
                      name={name}
                      columns={columns}
                      onRename={(to) => onChange(rows.map((row) => renamed(row, name, to)))}
                      onRemove={() => onChange(rows.map((row) => withField(row, name, undefined)))}
                    />
                  ) : (
                    name
                  )}
                </Table.Th>
              ))}
              {onChange && <Table.Td w={32} />}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {rows.slice(first, first + pageSize).map((row, place) => {
              const index = first + place;
              return (
                <Table.Tr key={index}>
                  <Table.Td c="dimmed">{index + 1}</Table.Td>
                  {columns.map((name, column) => {
                    const value = Object.hasOwn(row, name) ? row[name] : undefined;
                    return (
                      <Table.Td key={column} style={{ overflowWrap: 'anywhere' }}>
                        {onChange ? (
                          <Textarea
                            size="xs"
                            autosize
                            maxRows={4}
                            aria-label={`${name} in row ${index + 1}`}
                            placeholder={value === undefined ? 'Not set' : undefined}
                            value={value ?? ''}
                            onChange={(event) =>
                              onChange(
                                rows.with(index, { ...row, [name]: event.currentTarget.value }),
                              )
                            }
                          />
                        ) : (
                          value
                        )}
                      </Table.Td>
                    );
                  })}
                  {onChange && (
                    <Table.Td>
                      <CloseButton
                        size="sm"
                        aria-label={`Remove row ${index + 1}`}
                        onClick={() => onChange(rows.toSpliced(index, 1))}
                      />
                    </Table.Td>
                  )}
                </Table.Tr>
              );
            })}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
      {pages > 1 && (
        <Pagination
          size="sm"
          withControls={false}
          total={pages}
          value={seen.page}
          onChange={(page) => setSeen({ ...seen, page })}
        />
      )}
    </>
  );
}
