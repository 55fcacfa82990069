import { dataOf, type Schemas } from '@matinee/api-client';
import type { Step, StepType, Target } from '@matinee/steps';
import { useRef, useState } from 'react';
import { api, withId } from '../shared/api.ts';
import type { Point } from './input-layer.tsx';

export interface Picked {
  element: Schemas['LiveElement'];
  box: Schemas['Box'];
  /** Steps that fit it, with its current values. */
  steps: Step[];
}

export async function pickAt(sessionId: string, point: Point): Promise<Picked | undefined> {
  const { element, box, steps } = await dataOf(
    api.POST('/api/v1/live-sessions/{id}/pick', { ...withId(sessionId), body: point }),
  );
  return element && box && { element, box, steps };
}

/** The target that suits a kind of step. One that reads the element's text mustn't find it by that text. */
export function targetFor({ element, steps }: Picked, type: StepType | undefined): Target {
  const step = steps.find((offered) => offered.type === type);
  return (step && 'target' in step ? step.target : undefined) ?? element.target;
}

const restMs = 60;

/** The element under the pointer. It is asked for once the pointer rests, so that input never queues behind it. */
export function useHovered(
  sessionId: string,
): [Picked | undefined, (point: Point | undefined) => void] {
  const [hovered, setHovered] = useState<Picked>();
  const latest = useRef<{ point?: Point; timer?: number }>({});

  const look = async (point: Point): Promise<void> => {
    const picked = await pickAt(sessionId, point).catch(() => undefined);
    if (latest.current.point === point) setHovered(picked);
  };
  const hover = (point: Point | undefined): void => {
    clearTimeout(latest.current.timer);
    latest.current = { point, timer: point && window.setTimeout(() => void look(point), restMs) };
    if (!point) setHovered(undefined);
  };
  return [hovered, hover];
}
