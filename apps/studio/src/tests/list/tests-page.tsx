import { getRouteApi } from '@tanstack/react-router';
import { CircleDot, Plus, Upload } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useCan } from '../../shared/api.ts';
import { ButtonLink, SmallButton } from '../../shared/controls.tsx';
import { Page } from '../../shared/page.tsx';
import { NewTestDialog } from './dialogs.tsx';
import { FoldersAndTags } from './folders-and-tags.tsx';
import { ImportDialog } from './import-dialog.tsx';
import { NoTestsYet } from './no-tests-yet.tsx';
import { TestList } from './test-list.tsx';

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
            <SmallButton icon={Upload} onClick={() => setDialog('import')}>
              Import
            </SmallButton>
            <SmallButton icon={Plus} onClick={() => setDialog('new')}>
              New test
            </SmallButton>
            <ButtonLink to="/ui/record" size="xs" icon={CircleDot}>
              Record a test
            </ButtonLink>
          </>
        )
      }
    >
      <FoldersAndTags />
      <TestList whenNone={<NoTestsYet />} />
      {dialog === 'new' && <NewTestDialog folder={folder} onClose={close} />}
      {dialog === 'import' && <ImportDialog folder={folder} onClose={close} />}
    </Page>
  );
}
