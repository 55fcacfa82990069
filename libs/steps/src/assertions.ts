import { z } from 'zod';
import { atMostOneOf, defineStep, goesWith, oneOf, someOf } from './definition.ts';
import { address, exact, expectation, httpStatus, shortText, text } from './fields.ts';
import { targetSchema as target } from './target.ts';

const group = 'assertion';
const expects = oneOf('value', 'matches');
const count = z.int().min(0).optional();

export const assertions = {
  assertVisible: defineStep(
    'assertVisible',
    {
      group,
      title: 'Expect visible',
      summary: "The element is visible, once. A transparent or clipped one isn't.",
      traits: ['forAgent', 'onPhone'],
    },
    { target },
  ),
  assertHidden: defineStep(
    'assertHidden',
    {
      group,
      title: 'Expect hidden',
      summary: 'The element is hidden or absent.',
      traits: ['forAgent', 'onPhone'],
    },
    { target },
  ),
  assertEnabled: defineStep(
    'assertEnabled',
    { group, title: 'Expect enabled', summary: 'The control is enabled.', traits: ['forAgent'] },
    { target },
  ),
  assertDisabled: defineStep(
    'assertDisabled',
    { group, title: 'Expect disabled', summary: 'The control is disabled.', traits: ['forAgent'] },
    { target },
  ),
  assertChecked: defineStep(
    'assertChecked',
    { group, title: 'Expect checked', summary: 'The control is checked.', traits: ['forAgent'] },
    { target },
  ),
  assertUnchecked: defineStep(
    'assertUnchecked',
    {
      group,
      title: 'Expect unchecked',
      summary: 'The control is not checked.',
      traits: ['forAgent'],
    },
    { target },
  ),
  assertText: defineStep(
    'assertText',
    {
      group,
      title: 'Expect text',
      summary: "The element's visible text contains the value, in whole words and numbers.",
      traits: ['forAgent', 'onPhone'],
      startsWith: { value: '' },
    },
    { target, ...expectation, exact },
    expects,
  ),
  assertValue: defineStep(
    'assertValue',
    {
      group,
      title: 'Expect value',
      summary: "The field's value equals the value.",
      traits: ['forAgent'],
      startsWith: { value: '' },
    },
    { target, ...expectation },
    expects,
  ),
  assertAttribute: defineStep(
    'assertAttribute',
    {
      group,
      title: 'Expect attribute',
      summary: "The element's attribute equals the value.",
      startsWith: { value: '' },
    },
    { target, attribute: shortText, ...expectation },
    expects,
  ),
  assertCount: defineStep(
    'assertCount',
    {
      group,
      title: 'Expect count',
      summary: 'This many elements match. Hidden ones count, with a warning.',
      traits: ['forAgent'],
      startsWith: { count: 1 },
    },
    { target, count, min: count, max: count },
    someOf('count', 'min', 'max'),
    atMostOneOf('count', 'min'),
    atMostOneOf('count', 'max'),
  ),
  assertTexts: defineStep(
    'assertTexts',
    {
      group,
      title: 'Expect texts',
      summary: 'The visible matches have these texts, in order.',
      traits: ['forAgent'],
    },
    { target, values: z.array(text).max(10_000) },
  ),
  assertURL: defineStep(
    'assertURL',
    {
      group,
      needs: ['navigation'],
      title: 'Expect address',
      summary: "The page's address contains the value, in whole segments.",
      traits: ['forAgent'],
      startsWith: { value: '' },
    },
    { ...expectation, exact },
    expects,
  ),
  assertTitle: defineStep(
    'assertTitle',
    {
      group,
      needs: ['navigation'],
      title: 'Expect title',
      summary: "The page's title contains the value, in whole words and numbers.",
      traits: ['forAgent'],
      startsWith: { value: '' },
    },
    { ...expectation, exact },
    expects,
  ),
  assertResponse: defineStep(
    'assertResponse',
    {
      group,
      needs: ['network'],
      title: 'Expect response',
      summary: 'Checks the latest response from an address, in any tab.',
      startsWith: { status: 200 },
    },
    {
      url: address.describe('A part of the address, in whole words and numbers.'),
      method: shortText.optional(),
      since: shortText
        .optional()
        .describe('Counts only requests made since the step of this name began.'),
      status: httpStatus.optional().describe('By default, any below 400.'),
      requestContains: text.optional().describe('Picks the requests whose body has this part.'),
      bodyContains: text.optional().describe("A part of the response's body."),
      jsonPath: shortText
        .optional()
        .describe('A dotted path, such as `items.0.id`, compared as text.'),
      ...expectation,
    },
    atMostOneOf('value', 'matches'),
    goesWith('value', 'jsonPath'),
    goesWith('matches', 'jsonPath'),
    goesWith('not', 'value', 'matches'),
  ),
  assertWebSocket: defineStep(
    'assertWebSocket',
    {
      group,
      needs: ['network'],
      title: 'Expect WebSocket message',
      summary: 'A message since the run began contains the value.',
      startsWith: { value: '' },
    },
    {
      url: address.optional().describe("A part of the socket's address."),
      direction: z.enum(['sent', 'received']).optional(),
      ...expectation,
    },
    expects,
  ),
  assertDownload: defineStep(
    'assertDownload',
    {
      group,
      needs: ['downloads'],
      title: 'Expect download',
      summary: 'A file was downloaded since the run began.',
      traits: ['forAgent'],
    },
    {
      filename: shortText.optional(),
      contains: text.optional().describe('A part of its content.'),
    },
  ),
  assertScript: defineStep(
    'assertScript',
    {
      group,
      needs: ['script'],
      title: 'Expect script',
      summary: 'An expression in the page is true.',
    },
    { script: text.min(1).describe('Awaited. It reads variables as `vars.x`.') },
  ),
};
