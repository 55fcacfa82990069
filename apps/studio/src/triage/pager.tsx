import { Pagination } from '@mantine/core';
import type { ReactElement } from 'react';
import { pageSize } from './queries.ts';

export function Pager({
  total,
  offset,
  onChange,
}: {
  total: number;
  offset: number;
  onChange: (offset: number) => void;
}): ReactElement {
  return (
    <Pagination
      hideWithOnePage
      size="sm"
      mt="md"
      withControls={false}
      total={Math.ceil(total / pageSize)}
      value={offset / pageSize + 1}
      onChange={(page) => onChange((page - 1) * pageSize)}
    />
  );
}
