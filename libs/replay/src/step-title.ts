import { redacted } from '@matinee/guard';
import {
  describeStep,
  describeUnseen,
  describeWithout,
  spellsOutText,
  type Step,
} from '@matinee/steps';
import type { UiElement } from './driver/element.ts';

/** A step in words, once it has looked for its field. */
export function titleOf(step: Step, field: UiElement | undefined): string {
  if (!field) return describeUnseen(step);
  return field.isPassword && spellsOutText(step)
    ? describeWithout(step, redacted)
    : describeStep(step);
}
