import { Group, SegmentedControl } from '@mantine/core';
import { counted, formatDuration } from '@matinee/basics';
import { describeVisualSummary } from '@matinee/results';
import { describeEmulation } from '@matinee/steps';
import {
  CalendarClock,
  CircleX,
  FileCode,
  Flag,
  GitBranch,
  GitCommitHorizontal,
  Globe,
  Hourglass,
  Images,
  Import,
  Layers,
  type LucideIcon,
  Monitor,
  Server,
  Smartphone,
  Timer,
  TriangleAlert,
  UserRound,
} from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { StatusIcon } from '../../shared/status.tsx';
import { formatDay, TimeAgo } from '../../shared/units.tsx';
import type { Run } from '../queries.ts';
import classes from './report.module.css';

function expiryOf({ expiresAt, evidenceExpiresAt }: Run): string | undefined {
  if (evidenceExpiresAt && evidenceExpiresAt !== expiresAt)
    return `Evidence kept until ${formatDay(evidenceExpiresAt)}`;
  return expiresAt && `Kept until ${formatDay(expiresAt)}`;
}

/** What tells this run from others, at a glance. The "About" tab has the rest. */
export function Facts({ run, onTry }: { run: Run; onTry: (number: number) => void }): ReactElement {
  const { errors, warnings } = run.resultData.extras.console ?? {};
  const { visual } = run.resultData.extras;
  const visualColour = visual?.diverged || visual?.notCompared ? 'orange' : undefined;
  const facts: [label: string, icon: LucideIcon, value: ReactNode, colour?: string][] = [
    [
      run.tool ? 'Received' : 'Asked for',
      CalendarClock,
      <TimeAgo key="time" time={run.createdAt} />,
    ],
    ['Took', Timer, run.durationMs !== undefined && formatDuration(run.durationMs)],
    ['Engine', Globe, run.engine],
    ['Run by', Import, run.tool && run.tool !== run.engine && `From ${run.tool}`],
    ['File', FileCode, run.tool && run.file],
    ['Environment', Server, run.environment],
    ['Viewport', Monitor, run.viewport],
    ['Emulates', Smartphone, describeEmulation(run.emulation)],
    ['Branch', GitBranch, run.branch],
    ['Commit', GitCommitHorizontal, run.commit?.slice(0, 8)],
    ['Test', Layers, run.version && `Version ${run.version}`],
    ['Priority', Flag, run.about.priority && `Priority: ${run.about.priority}`],
    ['Owner', UserRound, run.about.owner],
    ['Retention', Hourglass, expiryOf(run)],
    ['Screens', Images, visual && describeVisualSummary(visual), visualColour],
    ['Errors', CircleX, errors ? counted(errors, 'console error') : undefined, 'red'],
    [
      'Warnings',
      TriangleAlert,
      warnings ? counted(warnings, 'console warning') : undefined,
      'orange',
    ],
  ];
  return (
    <div className={classes.facts} role="group" aria-label="Summary">
      {facts
        .filter(([, , value]) => Boolean(value))
        .map(([label, Icon, value, colour]) => (
          <Group key={label} gap={5} wrap="nowrap" c={colour} title={label}>
            <Icon size={14} role="img" aria-label={label} />
            <span>{value}</span>
          </Group>
        ))}
      {run.tries.length > 1 && (
        <SegmentedControl
          size="xs"
          ml="auto"
          aria-label="Tries"
          value={String(run.try)}
          onChange={(number) => onTry(Number(number))}
          data={run.tries.map(({ number, status }) => ({
            value: String(number),
            label: (
              <Group gap={5} wrap="nowrap">
                <StatusIcon status={status} size={13} />
                Try {number}
              </Group>
            ),
          }))}
        />
      )}
    </div>
  );
}
