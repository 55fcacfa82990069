// The commands that let a program drive a page by refs, with few words.
import { locatorSchema } from '@matinee/replay/authoring';
import { networkRulesSchema, shortText } from '@matinee/steps';
import { z } from 'zod';
import { promptSchema, text } from './shapes.ts';
import { aim, ref, stepsFields } from './steps.ts';

const cut = z.string().optional().describe('What was left out, and how to get it.');
const tabs = z.array(z.object({ id: z.string(), url: z.string(), current: z.boolean() }));

export const pageChangesSchema = z.object({
  notes: z.array(z.string()).optional(),
  url: z.string().optional().describe('If it has changed.'),
  title: z.string().optional().describe('If it has changed.'),
  tabs: tabs.optional().describe('If one has opened or closed.'),
  prompt: promptSchema.optional(),
  problems: z.array(z.string()).optional().describe('New console errors and failed requests.'),
  changes: z.string().optional().describe('The lines that are new since the last reply.'),
  gone: z.string().optional().describe('The refs that no longer show.'),
  snapshot: z.string().optional().describe('In place of `changes`, for another page.'),
  cut,
});
export type PageChanges = z.infer<typeof pageChangesSchema>;

const exchangeSchema = z
  .object({
    method: z.string(),
    url: z.string(),
    resourceType: z.string(),
    startedAt: z.string(),
    durationMs: z.number().optional(),
    status: z.int().optional(),
    failure: z.string().optional(),
    requestHeaders: z.record(z.string(), z.string()).optional(),
    responseHeaders: z.record(z.string(), z.string()).optional(),
    requestBody: z.string().optional(),
    body: z.string().optional(),
    bodyTruncated: z.boolean().optional(),
    bodyOmitted: z.string().optional().describe('Why it has no `body`.'),
  })
  .meta({ id: 'CapturedExchange' });
export type CapturedExchange = z.infer<typeof exchangeSchema>;

export const pageToolCommands = {
  snapshot: {
    request: z.strictObject({
      interactiveOnly: z.boolean().optional(),
      within: ref.optional().describe('A ref. Only this part of the page.'),
      offset: z.int().min(0).optional().describe('Lines to skip.'),
      limit: z.int().min(1).max(2000).optional().describe('Lines. By default, 400.'),
    }),
    reply: z.object({ url: z.string(), title: z.string(), snapshot: z.string(), cut }),
  },
  search: {
    request: z.strictObject({
      query: shortText.describe('Part of a label or text, a role, a tag, or CSS.'),
      limit: z.int().min(1).max(100).optional().describe('By default, 10.'),
    }),
    reply: z.object({ matches: z.string().describe('One to a line, the best first.'), cut }),
  },
  wait: {
    request: z.strictObject({
      target: aim.optional(),
      hidden: z.boolean().optional().describe('Waits until no match shows.'),
      url: shortText.optional().describe('In place of `target`: whole segments of the address.'),
      timeoutMs: z.int().min(0).max(30_000).optional().describe('By default, 5000.'),
    }),
    reply: z.object({ found: z.boolean(), waitedMs: z.int() }),
  },
  tabs: {
    request: z.strictObject({
      action: z.enum(['list', 'new', 'select', 'close']).optional(),
      tab: shortText.optional().describe('An id from `list`.'),
      url: text.optional().describe('For `new`.'),
    }),
    reply: z.object({ tabs }),
  },
  evaluate: {
    request: z.strictObject({
      script: text.describe('An expression. It is awaited.'),
      waitFor: aim.optional(),
      timeoutMs: z.int().min(1).max(30_000).optional().describe('By default, 5000.'),
    }),
    reply: z.object({ value: z.unknown().optional(), cut }),
  },
  locators: {
    request: z.strictObject({
      ref: ref.optional(),
      selector: shortText.optional().describe('CSS. With neither, every control that shows.'),
      styles: z.array(shortText).max(30).optional().describe('Computed styles to read.'),
      limit: z.int().min(1).max(200).optional().describe('By default, 30.'),
    }),
    reply: z.object({
      locators: z.array(z.object({ ref, ...locatorSchema.shape })),
      cut,
    }),
  },
  captureNetwork: {
    request: z.strictObject({
      ...stepsFields,
      script: text.optional().describe('In place of steps: an expression that starts the traffic.'),
      durationMs: z
        .int()
        .min(0)
        .max(30_000)
        .optional()
        .describe('How long to listen after that. By default, until the requests have ended.'),
      throttle: z.enum(['slow-3g', 'fast-3g', 'offline']).optional(),
      blockUrls: z.array(shortText).max(50).optional().describe('Patterns, as in a network rule.'),
      urlSubstring: shortText.optional(),
      onlyErrors: z.boolean().optional(),
      includeBodies: z.boolean().optional().describe('By default, true.'),
      includeHeaders: z.boolean().optional(),
      limit: z.int().min(1).max(200).optional().describe('The latest so many. By default, 100.'),
      format: z.enum(['list', 'har']).optional(),
    }),
    reply: z.object({
      done: z.array(z.string()).optional(),
      error: z.string().optional().describe('Why a step or the script failed.'),
      exchanges: z.array(exchangeSchema).optional().describe('The latest first.'),
      har: z.looseObject({}).optional(),
      cut,
    }),
  },
  mock: {
    request: z.strictObject({
      networkRules: networkRulesSchema.describe('An empty list ends them.'),
    }),
    reply: z.object({ rules: z.int() }),
  },
  cdp: {
    request: z.strictObject({
      method: shortText.describe('Such as `Emulation.setEmulatedMedia`.'),
      params: z.looseObject({}).optional(),
    }),
    reply: z.object({ value: z.unknown().optional(), cut }),
  },
  screenshot: {
    request: z.object({
      ref: ref.optional().describe('Only this element.'),
      fullPage: z.boolean().optional(),
    }),
    reply: z.object({ contentType: z.string(), data: z.string().describe('In Base64.') }),
  },
};
