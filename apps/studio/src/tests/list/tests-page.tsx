import { Button } from '@mantine/core';
import { getRouteApi, Link } from '@tanstack/react-router';
import { CircleDot, Plus, Upload } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useCan } from '../../shared/api.ts';
import { Page } from '../../shared/page.tsx';
import { NewTestDialog } from './dialogs.tsx';
import { FirstStart } from './first-start.tsx';
import { Groups } from './groups.tsx';
import { ImportDialog } from './import-dialog.tsx';
import { Listing } from './listing.tsx';

const route = getRouteApi('/ui/tests');

export function TestsPage(): ReactElement {
  const { folder } = route.useSearch();
  const can = useCan();
  const [dialog, setDialog] = useState<'new' | 'import'>();
  const close = (): void => setDialog(undefined);
  return (
    <Page
      fill
      title="Tests"
      actions={
        can.write && (
          <>
            <Button
              size="xs"
              variant="default"
              leftSection={<Upload size={14} />}
              onClick={() => setDialog('import')}
            >
              Import
            </Button>
            <Button
              size="xs"
              variant="default"
              leftSection={<Plus size={14} />}
              onClick={() => setDialog('new')}
            >
              New test
            </Button>
            <Button
              size="xs"
              leftSection={<CircleDot size={14} />}
              renderRoot={(props) => <Link to="/ui/record" {...props} />}
            >
              Record a test
            </Button>
          </>
        )
      }
    >
      <Groups />
      <Listing whenNone={<FirstStart />} />
      {dialog === 'new' && <NewTestDialog folder={folder} onClose={close} />}
      {dialog === 'import' && <ImportDialog folder={folder} onClose={close} />}
    </Page>
  );
}
