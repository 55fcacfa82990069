import { Menu } from '@mantine/core';
import { dataOf } from '@matinee/api-client';
import { useMutation } from '@tanstack/react-query';
import { FileCode, FileText } from 'lucide-react';
import type { ReactElement } from 'react';
import { api } from '../shared/api.ts';

const endings = { playwright: 'spec.ts', yaml: 'test.yaml' };

async function download(id: string, name: string, format: keyof typeof endings): Promise<void> {
  const text = await dataOf(
    api.GET('/api/v1/ui-tests/{id}/export', {
      params: { path: { id }, query: { format } },
      parseAs: 'text',
    }),
  );
  const words = name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['test'];
  const link = document.createElement('a');
  link.download = `${words.join('-').slice(0, 80)}.${endings[format]}`;
  link.href = URL.createObjectURL(new Blob([text]));
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Menu items that download a test as it is saved. */
export function ExportItems({ id, name }: { id: string; name: string }): ReactElement {
  const { mutate } = useMutation({
    mutationFn: (format: keyof typeof endings) => download(id, name, format),
    meta: { failure: "The test couldn't be exported" },
  });
  return (
    <>
      <Menu.Item leftSection={<FileCode size={14} />} onClick={() => mutate('playwright')}>
        Export for Playwright
      </Menu.Item>
      <Menu.Item leftSection={<FileText size={14} />} onClick={() => mutate('yaml')}>
        Export as YAML
      </Menu.Item>
    </>
  );
}
