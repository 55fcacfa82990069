import { Code, Group } from '@mantine/core';
import { type Phase, phases, type Step, stepSchema } from '@matinee/steps';
import { CircleDot, Play, RotateCcw } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect, useRef } from 'react';
import { stringify } from 'yaml';
import { useCan } from '../../shared/api.ts';
import { MenuItem, SmallButton } from '../../shared/controls.tsx';
import { Muted } from '../../shared/text.tsx';
import { AddStepMenu } from '../../steps/add-step-menu.tsx';
import { editsOf } from '../../steps/step-edits.ts';
import { StepForm } from '../../steps/step-form.tsx';
import { StepList } from '../../steps/step-list.tsx';
import type { Draft } from './draft.ts';
import type { Place, LivePreview } from './live-preview.ts';
import { Section } from './section.tsx';

interface StepsTabProps {
  draft: Draft;
  preview: LivePreview;
  open?: Place;
  onOpen: (place: Place | undefined) => void;
  /** Goes on in the recorder after this many steps. */
  onRecord: (upTo: number) => void;
}

const headings: Record<Phase, { title: string; label: string; about?: string }> = {
  before: {
    title: 'Before',
    label: 'Steps before',
    about: 'Sets things up. A failure here makes the run broken, not failed.',
  },
  steps: { title: 'Steps', label: 'Steps' },
  after: {
    title: 'After',
    label: 'Steps after',
    about: 'Cleans up, even when the run fails or is cancelled.',
  },
};

/** Brings the card around it into view when it opens. */
function InView({ children }: { children: ReactNode }): ReactElement {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    box.current?.closest('li')?.scrollIntoView({ block: 'nearest' });
  }, []);
  return <div ref={box}>{children}</div>;
}

function PhaseSteps({
  phase,
  draft,
  preview,
  open,
  onOpen,
  onRecord,
}: StepsTabProps & { phase: Phase }): ReactElement {
  const steps = draft.test[phase] ?? [];
  const edits = editsOf(steps, (changed) =>
    draft.set(phase, changed.length > 0 || phase === 'steps' ? changed : undefined),
  );
  const openIndex = open?.phase === phase ? open.index : undefined;
  const canTry = (step: Step): boolean => !preview.isBusy && stepSchema.safeParse(step).success;
  // A new step goes after the one that is open, where the live browser is.
  const next = openIndex === undefined ? steps.length : Math.min(openIndex + 1, steps.length);

  return (
    <>
      <StepList
        label={headings[phase].label}
        steps={steps}
        edits={edits}
        open={openIndex}
        onOpen={(index) => onOpen(index === undefined ? undefined : { phase, index })}
        resultOf={preview.verdictOf}
        renderForm={(step, index) => (
          <InView>
            <StepForm step={step} onChange={(changed) => edits.replace(index, changed)}>
              <SmallButton
                size="compact-xs"
                leftSection={<Play size={12} />}
                disabled={!canTry(step)}
                onClick={() => preview.tryStep(step, { phase, index })}
              >
                Test step
              </SmallButton>
            </StepForm>
          </InView>
        )}
        renderMenu={(step, index) => (
          <>
            <MenuItem
              icon={Play}
              disabled={!canTry(step)}
              onClick={() => preview.tryStep(step, { phase, index })}
            >
              Test step
            </MenuItem>
            <MenuItem
              icon={RotateCcw}
              disabled={preview.isBusy}
              onClick={() => preview.replayTo({ phase, index })}
            >
              Replay up to here
            </MenuItem>
            {phase === 'steps' && (
              <MenuItem icon={CircleDot} onClick={() => onRecord(index + 1)}>
                Record from here
              </MenuItem>
            )}
          </>
        )}
      />
      <Group gap="xs">
        <AddStepMenu
          onChoose={(blank) => {
            edits.insert(next, blank);
            onOpen({ phase, index: next });
          }}
        />
        {phase === 'steps' && (
          <SmallButton
            variant="subtle"
            color="gray"
            icon={CircleDot}
            onClick={() => onRecord(steps.length)}
          >
            {steps.length > 0 ? 'Record more' : 'Record the steps'}
          </SmallButton>
        )}
      </Group>
    </>
  );
}

function ReadOnlySteps({
  phase,
  draft,
  open,
  onOpen,
}: StepsTabProps & { phase: Phase }): ReactElement {
  const steps = draft.test[phase] ?? [];
  if (steps.length === 0) return <Muted>This test has no steps yet.</Muted>;
  return (
    <StepList
      label={headings[phase].label}
      steps={steps}
      open={open?.phase === phase ? open.index : undefined}
      onOpen={(index) => onOpen(index === undefined ? undefined : { phase, index })}
      renderForm={(step) => (
        <InView>
          <Code block style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
            {stringify(step)}
          </Code>
        </InView>
      )}
    />
  );
}

export function StepsTab(props: StepsTabProps): ReactElement[] {
  const can = useCan();
  const Steps = can.write ? PhaseSteps : ReadOnlySteps;
  return phases
    .filter((phase) => can.write || props.draft.test[phase])
    .map((phase) => (
      <Section key={phase} title={headings[phase].title} about={headings[phase].about}>
        <Steps phase={phase} {...props} />
      </Section>
    ));
}
