import { Code } from '@mantine/core';
import { artifactNames } from '@matinee/results';
import type { ReactElement } from 'react';
import type { Run } from '../queries.ts';
import { ArtifactText } from './artifact-text.tsx';

/** The page's accessibility tree, as it was at each failure. */
export function PageTree({ run }: { run: Run }): ReactElement {
  return (
    <ArtifactText run={run} name={artifactNames.pageTree} none="The page's tree was not kept.">
      {(text) => (
        <Code block style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
          {text}
        </Code>
      )}
    </ArtifactText>
  );
}
