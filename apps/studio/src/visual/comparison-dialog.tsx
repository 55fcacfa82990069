import { Modal } from '@mantine/core';
import type { ReactElement } from 'react';
import { useOpenerRefocus } from '../shared/focus.ts';
import type { DialogProps } from '../shared/forms.ts';
import { Comparison } from './comparison.tsx';
import type { Pair } from './pictures.tsx';
import classes from './visual.module.css';

export function ComparisonDialog({
  title,
  pair,
  onClose,
}: DialogProps & { title: string; pair: Pair }): ReactElement {
  useOpenerRefocus();
  return (
    <Modal opened title={title} size="94%" classNames={{ body: classes.dialog }} onClose={onClose}>
      <Comparison pair={pair} />
    </Modal>
  );
}
