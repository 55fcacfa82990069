// What a step did in a run that passed, in terms that hold from one run to the next.
import { z } from 'zod';

const text = z.string().max(2000);
const texts = z.array(text).max(50);

const addressSchema = z.object({
  path: text.describe(
    'An id is `*`, and a value of the run `{text}`. On another site it starts with `//` and the host.',
  ),
  fields: texts.optional().describe('The fields of its query and its body.'),
  ids: text.optional().describe('Its ids if each is one digit, or else a digest of them.'),
  isUnread: z.boolean().optional().describe("Its body couldn't be read."),
});
export type Address = z.infer<typeof addressSchema>;

const requestSchema = addressSchema.extend({
  method: text.describe('`WS` for a message on a WebSocket.'),
  kind: z.enum(['page', 'beacon']).optional(),
  /** It followed a timer or the reply to another. */
  isLater: z.boolean().optional(),
  /** The step before was still at work, so it may be that one's. */
  isShared: z.boolean().optional(),
  /** A later step made it, before this step's timers had ended. */
  isOptional: z.boolean().optional(),
});
export type EffectRequest = z.infer<typeof requestSchema>;

const panelSchema = z.object({
  role: text.describe('`dialog`, `menu`, `panel` or `download`.'),
  label: text.optional(),
  /** The labels of its controls. */
  words: texts.optional(),
  /** The ids, names and links of its controls, which no translation changes. */
  names: texts.optional(),
  /** A digest of the tags and classes of its controls. */
  shape: z.number().optional(),
});
export type Panel = z.infer<typeof panelSchema>;

export const maxRequests = 20;
export const maxPanels = 3;

export const effectSchema = z
  .object({
    requests: z.array(requestSchema).max(maxRequests).optional(),
    leadsTo: addressSchema.optional(),
    opens: z.array(panelSchema).max(maxPanels).optional(),
    wasSlow: z.boolean().optional().describe('The step had to wait for its target.'),
  })
  .meta({ id: 'StepEffect' });
export type Effect = z.infer<typeof effectSchema>;

export const isSocketMessage = ({ method }: EffectRequest): boolean => method === 'WS';
export const isWriting = ({ method }: Pick<EffectRequest, 'method'>): boolean =>
  !/^(GET|HEAD|OPTIONS)$/.test(method);
export const isElsewhere = ({ path }: Address): boolean => path.startsWith('//');

/** The requests that say most about what a control does: its writes and pages, or else its reads. */
export function mainRequests({ requests = [] }: Effect): EffectRequest[] {
  const made = requests.filter((each) => !each.isOptional && !isSocketMessage(each));
  const calls = made.filter(({ kind }) => kind !== 'beacon');
  const acts = (each: EffectRequest): boolean => isWriting(each) || each.kind === 'page';
  const own = calls.filter((each) => !isElsewhere(each));
  return [own.filter(acts), own, calls.filter(acts), calls].find(({ length }) => length > 0) ?? [];
}

/** Whether doing the same again would show that a control is the same. */
export function canProve(effect: Effect): boolean {
  const { requests = [], leadsTo, opens = [] } = effect;
  // Nothing tells one socket message from another, and a toggle's opposite sends the same request.
  if (requests.some((each) => isSocketMessage(each) || /toggle/i.test(each.path))) return false;
  if (mainRequests(effect).some(({ isUnread }) => isUnread)) return false;
  return mainRequests(effect).length > 0 || leadsTo !== undefined || opens.length > 0;
}

/** Such an id is more often one of a few plans or lists than a record that is new in each run. */
export const hasSmallIds = (effect: Effect): boolean =>
  mainRequests(effect).some(({ ids = '' }) => /^\d/.test(ids));
