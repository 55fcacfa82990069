import { counted } from '@matinee/basics';
import type { Device, Message } from '../driver/device.ts';
import { failure, NotYet } from '../step-deadline.ts';
import { act } from './act.ts';
import { facet, type Handlers, type StepContext } from './context.ts';
import { Expectation } from './expectation.ts';

type Types =
  | 'longPress'
  | 'swipe'
  | 'home'
  | 'rotate'
  | 'launch'
  | 'deepLink'
  | 'clearData'
  | 'permission';

const longPressMs = 1000;
const inboxPollMs = 400;

const deviceIn = ({ driver }: StepContext): Device => facet(driver, 'device');

export const deviceSteps: Handlers<Types> = {
  longPress: ({ target, ms = longPressMs }, context) =>
    act(context, 'long press', target, (element) => deviceIn(context).longPress(element, ms)),
  async swipe({ target, direction }, context) {
    const { swipe } = deviceIn(context);
    if (target === undefined) await swipe(undefined, direction);
    else await act(context, 'swipe', target, (element) => swipe(element, direction));
  },
  home: (_step, context) => deviceIn(context).home(),
  rotate: ({ to }, context) => deviceIn(context).rotate(to),
  launch: ({ app, restart = false }, context) => deviceIn(context).launch(app, restart),
  deepLink({ url, app }, context, written) {
    const { variables } = context;
    const device = deviceIn(context);
    variables.allow(variables.secretsIn(written.url), `android-app://${app ?? device.app()}`);
    return device.openLink(url, app);
  },
  clearData: (_step, context) => deviceIn(context).clearData(),
  permission: ({ permission, grant = true }, context) =>
    deviceIn(context).setPermission(permission, grant),
};

/** Waits for a message from the sender that passes a check, and gives the latest. */
function messageFrom(
  { driver, deadline }: StepContext,
  from: string | undefined,
  wanted: string,
  check: (message: Message) => Promise<NotYet | undefined> | NotYet | undefined,
): Promise<Message> {
  const goal = `a text message${from === undefined ? '' : ` from "${from}"`} ${wanted}`;
  return deadline.until(goal, async () => {
    const all = await facet(driver, 'messages').read();
    const sent = all.filter((message) =>
      message.from.toLowerCase().includes(from?.toLowerCase() ?? ''),
    );
    for (const message of sent.toReversed()) if (!(await check(message))) return message;
    await deadline.holdWhile(() => 'no such message has come', inboxPollMs);
    // What other senders wrote is none of the test's business.
    const [last] = sent.slice(-1);
    const others = all.length > 0 ? `, only ${counted(all.length, 'message')} from others` : '';
    return (last && (await check(last))) ?? new NotYet(`none has come${others}`);
  });
}

const hasCode = ({ digits }: Message): NotYet | undefined =>
  digits === undefined ? new NotYet('the latest has no code') : undefined;

export const messageSteps: Handlers<'sms' | 'otp' | 'assertSMS'> = {
  async sms({ from }, context) {
    const { trafficLog, note } = context;
    // A second `sms` waits for a second code.
    const isNew = (message: Message): NotYet | undefined =>
      Number(message.id) > Number(trafficLog.keptMessage?.id ?? -1)
        ? hasCode(message)
        : new NotYet('no new one has come');
    trafficLog.keptMessage = await messageFrom(context, from, 'with a code', isNew);
    note(`The code has ${trafficLog.keptMessage.digits} digits`);
  },

  async otp({ target }, context) {
    const { keptMessage: message } = context.trafficLog;
    if (!message)
      throw failure('a code to enter', new NotYet('no earlier "sms" step has kept one'));
    const { enterCode } = facet(context.driver, 'messages');
    if (target !== undefined)
      return act(context, 'enter the code in', target, (element) => enterCode(message, element));
    await context.deadline.until('to enter the code', async () => {
      const outcome = await enterCode(message, undefined);
      return outcome && new NotYet(outcome.obstacle);
    });
  },

  async assertSMS(step, context) {
    if ((step.value ?? step.matches) === undefined) {
      await messageFrom(context, step.from, 'with a code', hasCode);
      return;
    }
    const expectation = new Expectation(step, 'words', true);
    await messageFrom(context, step.from, expectation.toString(), ({ text }) =>
      expectation.check(text),
    );
  },
};
