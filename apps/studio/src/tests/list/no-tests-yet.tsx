import { Button } from '@mantine/core';
import type { Test } from '@matinee/steps';
import { useMutation } from '@tanstack/react-query';
import { CircleDot, Clapperboard, Play } from 'lucide-react';
import type { ReactElement } from 'react';
import { useCan } from '../../shared/api.ts';
import { ButtonLink } from '../../shared/controls.tsx';
import { triggerOf } from '../../shared/forms.ts';
import { EmptyState } from '../../shared/page.tsx';
import { createTest } from '../queries.ts';
import { useRun } from '../run-dialog.tsx';

const demoTest: Test = {
  name: 'Demo: book two tickets',
  description: 'Runs against the small box office that Matinee serves at /demo.',
  baseUrl: location.origin,
  tags: ['demo'],
  vars: { guest: 'Ada' },
  steps: [
    { type: 'goto', url: '/demo' },
    { type: 'check', target: { role: 'radio', name: 'The Long Tide' } },
    { type: 'check', target: { role: 'checkbox', name: 'Seat B4' } },
    { type: 'check', target: { role: 'checkbox', name: 'Seat B5' } },
    { type: 'assertText', target: { testId: 'total' }, value: '$18' },
    { type: 'fill', target: { label: 'Your name' }, value: '{{guest}}' },
    { type: 'click', target: { role: 'button', name: 'Book tickets' } },
    { type: 'assertText', target: { role: 'status' }, value: 'Enjoy The Long Tide, {{guest}}!' },
  ],
};

export function NoTestsYet(): ReactElement {
  const can = useCan();
  const run = useRun();
  const demo = useMutation({
    mutationFn: async () => run([(await createTest(demoTest)).id]),
    meta: { failure: "The demo couldn't be started" },
  });
  if (!can.write)
    return (
      <EmptyState
        icon={Clapperboard}
        title="No tests yet"
        text="Someone with the editor role can record or import the first one."
      />
    );
  return (
    <EmptyState
      icon={Clapperboard}
      title="No tests yet"
      text="Watch a demo test book tickets in a small app that Matinee serves, or record a test of your own app."
    >
      <Button leftSection={<Play size={16} />} {...triggerOf(demo)}>
        Run the demo test
      </Button>
      <ButtonLink to="/ui/record" variant="default" leftSection={<CircleDot size={16} />}>
        Record your own
      </ButtonLink>
    </EmptyState>
  );
}
