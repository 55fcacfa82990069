import { dataOf } from '@matinee/api-client';
import { useMutation } from '@tanstack/react-query';
import { FileCode, FileText, Package } from 'lucide-react';
import type { ReactElement } from 'react';
import { api } from '../shared/api.ts';
import { MenuItem } from '../shared/controls.tsx';

const endings = { playwright: 'spec.ts', appium: 'py', yaml: 'test.yaml' };

function save(name: string, content: BlobPart): void {
  const link = document.createElement('a');
  link.download = name;
  link.href = URL.createObjectURL(new Blob([content]));
  link.click();
  URL.revokeObjectURL(link.href);
}

export async function downloadPackage(ids: string[]): Promise<void> {
  const body = { ids, folders: [], tags: [] };
  save(
    'tests.matinee.zip',
    await dataOf(api.POST('/api/v1/ui-packages/export', { body, parseAs: 'blob' })),
  );
}

async function download(id: string, name: string, format: keyof typeof endings): Promise<void> {
  const text = await dataOf(
    api.GET('/api/v1/ui-tests/{id}/export', {
      params: { path: { id }, query: { format } },
      parseAs: 'text',
    }),
  );
  const words = name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['test'];
  // pytest finds only modules that are named so.
  const stem = format === 'appium' ? ['test', ...words].join('_') : words.join('-');
  save(`${stem.slice(0, 80)}.${endings[format]}`, text);
}

/** Menu items that download a test as it is saved. */
export function ExportItems({
  id,
  name,
  platform,
}: {
  id: string;
  name: string;
  platform?: string;
}): ReactElement {
  const isAndroid = platform === 'android';
  const { mutate } = useMutation({
    mutationFn: (format: keyof typeof endings | 'package') =>
      format === 'package' ? downloadPackage([id]) : download(id, name, format),
    meta: { failure: "The test couldn't be exported" },
  });
  return (
    <>
      <MenuItem icon={FileCode} onClick={() => mutate(isAndroid ? 'appium' : 'playwright')}>
        Export for {isAndroid ? 'Appium' : 'Playwright'}
      </MenuItem>
      <MenuItem icon={FileText} onClick={() => mutate('yaml')}>
        Export as YAML
      </MenuItem>
      <MenuItem icon={Package} onClick={() => mutate('package')}>
        Export as a package
      </MenuItem>
    </>
  );
}
