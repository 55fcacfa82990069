import { Badge, Text } from '@mantine/core';
import {
  type ExerciseReport,
  exerciseSummary,
  type LeftControl,
  type Press,
} from '@matinee/results';
import type { ReactElement } from 'react';
import { Card } from './card.tsx';
import { ElementLink } from './element-highlight.tsx';
import classes from './checks.module.css';

const ways: Record<Press['way'], string> = {
  empty: ', with nothing filled in',
  firstEntry: ', with the first entry of each list',
  filled: ', filled in',
  button: '',
  link: ', a link',
};
const problems: Record<NonNullable<Press['problem']>, string> = {
  error: 'Error',
  blank: 'Blank',
  signIn: 'Sign-in',
  lostSave: 'Lost save',
  exception: 'Exception',
  noAnswer: 'No answer',
};
const kinds: Record<LeftControl['kind'], string> = {
  destructive: 'Refused',
  unreadable: 'Unreadable',
  limit: 'Over limit',
  unreachable: 'Not tried',
};

export function ExerciseCard({ report }: { report: ExerciseReport }): ReactElement {
  const { presses, left, leftCount, screens } = report;
  // The picture is of the first screen, so an element of another has no place in it.
  const link = ({ url, element }: Press | LeftControl): ReactElement => (
    <ElementLink element={url === screens[0] ? element : { ...element, box: undefined }} />
  );
  const brokenFirst = presses.toSorted((a, b) => Number(!a.problem) - Number(!b.problem));
  return (
    <Card title="Press and check" summary={exerciseSummary(report)}>
      {brokenFirst.map((press, index) => (
        <details key={index} className={classes.row} open={Boolean(press.problem)}>
          <summary className="mantine-focus-auto">
            <Badge color={press.problem ? 'red' : 'green'} size="sm" w={92} mr={8}>
              {press.problem ? problems[press.problem] : 'No fault'}
            </Badge>
            <b>{press.control}</b>
            {ways[press.way]}: {press.outcome}
          </summary>
          <div className={classes.findings}>
            <code className={classes.reproduction}>{press.reproduction}</code>
            {link(press)}
          </div>
        </details>
      ))}
      {leftCount > 0 && (
        <Text component="h4" size="xs" fw={600} c="dimmed" mt="xs" mb={2}>
          Left alone, so not known to work
        </Text>
      )}
      {left.map((control, index) => (
        <details key={index} className={classes.row}>
          <summary className="mantine-focus-auto">
            <Badge color="gray" size="sm" w={92} mr={8}>
              {kinds[control.kind]}
            </Badge>
            <b>{control.control || control.element.preview}</b>: {control.reason}
          </summary>
          <div className={classes.findings}>
            <div className={classes.dimmed}>{control.url}</div>
            {link(control)}
          </div>
        </details>
      ))}
      {leftCount > left.length && (
        <div className={classes.dimmed}>and {leftCount - left.length} more</div>
      )}
    </Card>
  );
}
