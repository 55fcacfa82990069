import { Alert, type AlertProps } from '@mantine/core';
import { Info, type LucideIcon } from 'lucide-react';
import type { ReactElement } from 'react';
import classes from './report.module.css';

type NoticeProps = Omit<AlertProps, 'icon'> & { icon?: LucideIcon };

/** A band across the top of a report. */
export function Notice({ icon: Icon = Info, ...alert }: NoticeProps): ReactElement {
  return <Alert className={classes.notice} radius={0} icon={<Icon size={16} />} {...alert} />;
}
