import {
  catalogue,
  defaults,
  InvalidInput,
  type Platform,
  type Problem,
  type Step,
  type StepType,
  validate,
} from '@matinee/steps';
import { z } from 'zod';
import { blankAnswer } from './fields/dialog-field.tsx';
import { isTarget } from './fields/schema-field.tsx';

// Where the least that is allowed, such as 1 ms, is never what is meant.
const likely: Record<string, unknown> = {
  timeoutMs: defaults.timeoutMs,
  status: 200,
  max: 10,
  ms: 1000,
  dialog: blankAnswer,
  allowErrors: [''],
};

/** What a field holds when it is first shown. */
export function blankValue(name: string, schema: z.ZodType): unknown {
  if (name in likely) return likely[name];
  const inner = schema instanceof z.ZodOptional ? (schema.unwrap() as z.ZodType) : schema;
  if (isTarget(inner)) return { role: '' };
  if (inner instanceof z.ZodBoolean) return true;
  if (inner instanceof z.ZodNumber) return Math.max(inner.minValue ?? 0, 0);
  if (inner instanceof z.ZodEnum) return inner.options[0];
  if (inner instanceof z.ZodArray) return [];
  if (inner instanceof z.ZodObject) return blankDocument(inner.shape);
  return inner instanceof z.ZodRecord || inner instanceof z.ZodUnknown ? {} : '';
}

function blankDocument(shape: Record<string, z.ZodType>): Record<string, unknown> {
  const required = Object.entries(shape).filter(([, schema]) => !(schema instanceof z.ZodOptional));
  return Object.fromEntries(required.map(([name, schema]) => [name, blankValue(name, schema)]));
}

export function blankStep(type: StepType, platform: Platform = 'web'): Step {
  const { schema, startsWith } = catalogue[type];
  const step = { ...blankDocument(schema.shape), ...startsWith, type };
  const isByText = platform === 'android' && 'target' in step;
  return { ...step, ...(isByText && { target: { text: '' } }) } as Step;
}

export function problemsOf(schema: z.ZodType, document: unknown): Problem[] {
  try {
    validate(schema, document);
    return [];
  } catch (error) {
    if (error instanceof InvalidInput) return error.problems;
    throw error;
  }
}
