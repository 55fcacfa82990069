import { Button, CloseButton, Group, Paper, Text } from '@mantine/core';
import { catalogue, type Step, stepSchema } from '@matinee/steps';
import { type ReactElement, useEffect, useRef } from 'react';
import { SmallButton } from '../shared/controls.tsx';
import { StepForm } from '../steps/step-form.tsx';

interface NewStepProps {
  step: Step;
  busy: boolean;
  error?: string;
  onChange: (step: Step | undefined) => void;
  /** Absent once the session has ended. */
  onRun?: () => void;
  onAdd: () => void;
}

/** A step that is being written. It joins the recording once it has worked on the page. */
export function NewStep({ step, busy, error, onChange, onRun, onAdd }: NewStepProps): ReactElement {
  const { title, group } = catalogue[step.type];
  const isValid = stepSchema.safeParse(step).success;
  const paper = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const fields = [
      ...(paper.current?.querySelectorAll<HTMLInputElement>('input:not([type=hidden]), textarea') ??
        []),
    ];
    (fields.find(({ value }) => value === '') ?? fields.at(-1) ?? paper.current)?.focus();
  }, [step.type]);
  return (
    <Paper
      ref={paper}
      tabIndex={-1}
      withBorder
      p="sm"
      role="group"
      aria-label="New step"
      style={{ borderColor: 'var(--mantine-primary-color-filled)' }}
    >
      <Group justify="space-between" mb={6}>
        <Text size="sm" fw={600}>
          {title}
        </Text>
        <CloseButton size="sm" aria-label="Drop this step" onClick={() => onChange(undefined)} />
      </Group>
      <StepForm key={step.type} step={step} onChange={onChange}>
        <SmallButton size="compact-xs" disabled={!isValid || busy} onClick={onAdd}>
          Only add
        </SmallButton>
        {onRun && (
          <Button size="compact-xs" disabled={!isValid} loading={busy} onClick={onRun}>
            {group === 'assertion' ? 'Check and add' : 'Do and add'}
          </Button>
        )}
      </StepForm>
      {error && (
        <Text
          role="alert"
          size="xs"
          mt="xs"
          c="var(--mantine-color-red-text)"
          style={{ overflowWrap: 'anywhere' }}
        >
          {error.split('\n', 1)}
        </Text>
      )}
    </Paper>
  );
}
