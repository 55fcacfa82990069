import { z } from 'zod';
import { atMostOneOf, defineSteps } from './definition.ts';
import { address, expectation, milliseconds, shortText } from './fields.ts';
import { targetSchema as target } from './target.ts';

export const packageName = z
  .string()
  .max(255)
  .regex(/^([A-Za-z]\w*(\.[A-Za-z]\w*)+|\{\{.+\}\})$/, 'a package looks like com.example.shop');

const app = packageName.optional().describe("A package. By default, the test's app.");
const from = shortText.optional().describe("A part of the sender's name or number.");

const onDevice = { platforms: ['android'], needs: ['device'] } as const;
const action = { ...onDevice, group: 'action' } as const;
const navigation = { ...onDevice, group: 'navigation' } as const;
const withMessages = { platforms: ['android'], needs: ['messages'] } as const;
const withSound = { platforms: ['android'], needs: ['sound'], traits: ['onPhone'] } as const;

export const androidSteps = defineSteps({
  longPress: {
    ...action,
    title: 'Long press',
    summary: 'Holds a finger on an element.',
    traits: ['heals', 'forAgent', 'onPhone'],
    fields: { target, ms: milliseconds.max(30_000).optional().describe('By default, 1000.') },
  },
  swipe: {
    ...action,
    title: 'Swipe',
    summary: 'Swipes across an element, else across the screen.',
    traits: ['forAgent', 'onPhone'],
    fields: {
      direction: z.enum(['up', 'down', 'left', 'right']).describe('Where the finger goes.'),
      target: target.optional(),
    },
  },
  home: {
    ...navigation,
    title: 'Go home',
    summary: 'Presses Home.',
    traits: ['onPhone'],
    fields: {},
  },
  rotate: {
    ...action,
    title: 'Rotate',
    summary: 'Turns the screen. It is turned back when the run ends.',
    traits: ['forAgent', 'onPhone'],
    fields: { to: z.enum(['portrait', 'landscape']) },
  },
  launch: {
    ...navigation,
    title: 'Launch',
    summary: 'Brings an app to the front, and starts it if need be.',
    traits: ['forAgent', 'onPhone'],
    fields: { app, restart: z.boolean().optional().describe('Stops it first. Its data stays.') },
  },
  deepLink: {
    ...navigation,
    title: 'Open link',
    summary: 'Opens an address in an app.',
    traits: ['onPhone'],
    fields: { url: address, app },
  },
  clearData: {
    ...navigation,
    title: 'Clear data',
    summary: "Stops the test's app, and deletes all its data.",
    fields: {},
  },
  permission: {
    ...action,
    title: 'Set permission',
    summary: "Grants or revokes a permission of the test's app.",
    fields: {
      permission: z
        .string()
        .regex(/^[A-Za-z][\w.]{0,254}$/, 'a permission looks like CAMERA')
        .describe('Such as `CAMERA`, or its full name.'),
      grant: z.boolean().optional().describe('`false` revokes it, at which Android stops the app.'),
    },
  },
  sms: {
    ...withMessages,
    group: 'data',
    title: 'Wait for a code',
    summary: 'Waits up to a minute for a text message with a code, and keeps the code unseen.',
    traits: ['forAgent', 'onPhone'],
    fields: { from },
  },
  otp: {
    ...withMessages,
    group: 'action',
    title: 'Enter the code',
    summary: 'Puts the code that `sms` kept into a field, else into the focused one.',
    traits: ['heals', 'forAgent', 'onPhone'],
    fields: { target: target.optional() },
  },
  assertSMS: {
    ...withMessages,
    group: 'assertion',
    title: 'Expect text message',
    summary: 'A message has come since the run began. It contains the value, or else a code.',
    traits: ['onPhone'],
    fields: { from, value: expectation.value, matches: expectation.matches },
    rules: [atMostOneOf('value', 'matches')],
  },
  playAudio: {
    ...withSound,
    group: 'action',
    title: 'Play sound',
    summary: "Plays a clip through a paired phone's speaker.",
    fields: { clipId: shortText.describe('The id of an uploaded clip.') },
  },
  recordAudio: {
    ...withSound,
    group: 'data',
    title: 'Record sound',
    summary: 'Keeps what a paired phone plays as a clip.',
    startsWith: { ms: 3000 },
    fields: { ms: milliseconds.min(100).max(60_000).describe('How long to record.') },
  },
});

export type AndroidStepType = keyof typeof androidSteps;
