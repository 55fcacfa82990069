import { useWindowEvent } from '@mantine/hooks';
import { dataOf } from '@matinee/api-client';
import { type Phase, type Step, type Test } from '@matinee/steps';
import { useMutation } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import type { Picked } from '../../live/element-picker.ts';
import { sessionRequestFor } from '../../live/session-request.ts';
import { type Session, sessionQuery } from '../../live/session.ts';
import type { StepOutcome } from '../../live/try-step.ts';
import { api, queryClient, withId } from '../../shared/api.ts';

export interface Place {
  phase: Phase;
  index: number;
}

/** A live browser in which the draft is tried out. Nothing that happens in it is recorded. */
export interface LivePreview {
  sessionId?: string;
  isBusy: boolean;
  /** Why the browser didn't open, or didn't get as far as it was asked to. */
  error?: string;
  environment?: string;
  setEnvironment: (name: string | undefined) => void;
  /** Replays the steps before a place, or all of them, in a fresh browser. */
  replayTo: (place?: Place) => void;
  /** Tries a step on the page as it is. With no browser open, it first replays up to the step. */
  tryStep: (step: Step, place: Place) => void;
  /** A step that has been edited since has no verdict. */
  verdictOf: (step: Step) => StepOutcome | undefined;
  stop: () => void;
  /** Set while the next click on the screen picks a target. */
  picking?: { take: (picked: Picked) => void };
  setPicking: (picking: LivePreview['picking']) => void;
}

function stepsBefore(test: Test, place?: Place): { before: Step[]; steps: Step[] } {
  const { before = [], steps, after = [] } = test;
  if (place?.phase === 'before') return { before: before.slice(0, place.index), steps: [] };
  if (place?.phase === 'after')
    return { before, steps: [...steps, ...after.slice(0, place.index)] };
  return { before, steps: steps.slice(0, place?.index) };
}

/** It also gets through while the page unloads. One that doesn't is made up for by the idle limit. */
async function end(sessionId: string | undefined): Promise<void> {
  if (sessionId === undefined) return;
  await api
    .DELETE('/api/v1/live-sessions/{id}', { ...withId(sessionId), keepalive: true })
    .catch(() => undefined);
}

export function useLivePreview(test: Test): LivePreview {
  const [sessionId, setSessionId] = useState<string>();
  const [environment, setEnvironment] = useState<string>();
  const [picking, setPicking] = useState<LivePreview['picking']>();
  const [verdicts, setVerdicts] = useState(new Map<Step, StepOutcome | undefined>());
  // Replaced on each stop, so that work for a browser that is gone can tell.
  const browser = useRef<{ id?: string }>({});

  const release = (): Promise<void> => {
    const { id } = browser.current;
    browser.current = {};
    return end(id);
  };
  useEffect(() => () => void release(), []);
  useWindowEvent('pagehide', () => void release());

  async function open(): Promise<string | undefined> {
    const ending = release();
    const own = browser.current;
    setVerdicts(new Map());
    await ending;
    const session = await dataOf(
      api.POST('/api/v1/live-sessions', { body: await sessionRequestFor(test, environment) }),
    );
    if (own !== browser.current) return end(session.sessionId).then(() => undefined);
    own.id = session.sessionId;
    setSessionId(own.id);
    return own.id;
  }

  /** Gives the error that ended it, if any. `shown` are the cards that the steps stand for. */
  async function play(
    id: string,
    { before, steps }: { before: Step[]; steps: Step[] },
    shown = [...before, ...steps],
  ): Promise<string | undefined> {
    const { platform, baseUrl, vars, rows, timeoutMs, overlays, allowErrors } = test;
    const part = {
      name: 'Draft',
      platform,
      baseUrl,
      vars,
      rows,
      timeoutMs,
      overlays,
      allowErrors,
      before,
      steps,
    };
    const reply = await dataOf(
      api.POST('/api/v1/live-sessions/{id}/replay', { ...withId(id), body: { test: part } }),
    );
    const results = [...(reply.before ?? []), ...reply.steps];
    if (browser.current.id === id)
      setVerdicts(
        (known) =>
          new Map([...known, ...shown.map((step, index) => [step, results[index]] as const)]),
      );
    return reply.error;
  }

  const work = useMutation({
    async mutationFn({ place, step }: { place?: Place; step?: Step }) {
      const known = browser.current.id;
      const isOpen =
        known !== undefined &&
        queryClient.getQueryData<Session>(sessionQuery(known).queryKey)?.status !== 'ended';
      const goesOn = step !== undefined && isOpen;
      const id = goesOn ? known : await open();
      if (id === undefined) return;
      const error = goesOn ? undefined : await play(id, stepsBefore(test, place));
      if (error !== undefined)
        throw new Error(`The test didn't get that far. ${error.split('\n', 1)[0]}`);
      if (!step) return;
      const plain = { ...step, disabled: undefined, allowFail: undefined, onlyIf: undefined };
      await play(id, { before: [], steps: [plain] }, [step]);
    },
    meta: { failure: false },
  });

  return {
    sessionId,
    isBusy: work.isPending,
    error: work.error?.message,
    environment,
    setEnvironment,
    replayTo: (place) => work.mutate({ place }),
    tryStep: (step, place) => work.mutate({ step, place }),
    verdictOf: (step) =>
      work.isPending && work.variables.step === step ? { status: 'running' } : verdicts.get(step),
    stop() {
      void release();
      work.reset();
      setSessionId(undefined);
      setPicking(undefined);
      setVerdicts(new Map());
    },
    picking,
    setPicking,
  };
}
