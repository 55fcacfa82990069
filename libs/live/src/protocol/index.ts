export * from './action.ts';
export * from './commands.ts';
export * from './job.ts';
export { type AimedStep, checkedSteps, stepWith } from './piloting.ts';
export {
  type Box,
  type ConsoleEntry,
  type LiveElement,
  type LiveEvent,
  liveEventSchema,
  type NetworkEntry,
  type Outline,
  type Prompt,
  promptSchema,
} from './shapes.ts';
