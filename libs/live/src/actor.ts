import { currentTab } from './engine.ts';
import type { Performer } from './performer.ts';
import type { ActionRequest, LiveReply, LiveRequest, RawInput } from './protocol/index.ts';
import { type DeviceInput, Devices } from './raw-input.ts';
import type { Stage } from './stage.ts';

type Reply = LiveReply<'action'>;

const isDeviceInput = (request: ActionRequest): request is DeviceInput =>
  /^(pointer|wheel|key|text|paste|compose)$/.test(request.action ?? '');

/** The short forms that stand for a mouse or a keyboard, as the input that they stand for. */
function inputFor(request: ActionRequest): DeviceInput[] | undefined {
  if (isDeviceInput(request)) return [request];
  if (request.action !== 'tap' && request.action !== 'click' && request.action !== 'press')
    return undefined;
  const { match, x, y } = request;
  if (match !== undefined) return undefined;
  if (request.action === 'press') {
    // One character after another is typing, perhaps of a password.
    const key = request.key ?? request.value ?? '';
    return x === undefined && /^(.|Backspace|Delete)$/u.test(key)
      ? [{ action: 'key', key }]
      : undefined;
  }
  if (x === undefined || y === undefined) return undefined;
  return (['down', 'up'] as const).map((phase) => ({ action: 'pointer', phase, x, y, count: 1 }));
}

/** Carries out the commands that act on the page. */
export class Actor {
  private readonly devices: Devices;

  constructor(
    private readonly stage: Stage,
    private readonly performer: Performer,
  ) {
    this.devices = new Devices(stage.driver);
  }

  async act(request: ActionRequest): Promise<Reply> {
    const { job, prompts, screen } = this.stage;
    if (prompts.dialog) return this.duringDialog(request);
    const record = request.record ?? job.record;
    screen.followsNewTabs = !('step' in request);
    const input = inputFor(request);
    if (input) return this.send(input, record);
    this.devices.interrupt();
    if ('step' in request) return this.performer.perform(request.step, record);
    if ('tab' in request) return this.changeTab(request, record);
    return isDeviceInput(request) ? {} : this.performer.shortForm(request, record);
  }

  async answer(answer: LiveRequest<'answer'>): Promise<LiveReply<'answer'>> {
    this.devices.interrupt();
    const error = await this.stage.prompts.answer(answer);
    await this.settle();
    return { error };
  }

  async settle(): Promise<void> {
    const { driver, prompts } = this.stage;
    if (!prompts.dialog) await prompts.untilDialog(driver.authoring.settle());
  }

  private async send(input: DeviceInput[], record: boolean): Promise<Reply> {
    const { driver, prompts, recorder } = this.stage;
    const isPassing = input.every(
      (each) => each.action === 'wheel' || ('x' in each && each.phase === 'move'),
    );
    if (!isPassing) {
      recorder.isOn = record;
      if (input.some((each) => !('phase' in each) || each.phase !== 'up')) prompts.close('chooser');
    }
    await driver.authoring.ready();
    for (const each of input) {
      await this.guardSecrets(each);
      await prompts.untilDialog(this.devices.send(each));
    }
    if (!isPassing) await this.settle();
    return isPassing ? {} : { prompt: prompts.dialog ?? prompts.open.at(-1) };
  }

  private async guardSecrets(input: DeviceInput): Promise<void> {
    const { bound } = this.performer.runner;
    if (input.action === 'wheel') return;
    if (input.action === 'pointer') return input.phase === 'up' ? bound.noteSent() : undefined;
    this.stage.secrets.echoes.listenOn();
    await bound.beforeRawKey(input.action === 'key' ? input.key : 'text');
  }

  /** Enter and Escape answer a dialog, as they do in a browser. */
  private async duringDialog(request: ActionRequest): Promise<Reply> {
    const { dialog: prompt } = this.stage.prompts;
    if (request.action === 'key' && request.phase !== 'up' && /^(Enter|Escape)$/.test(request.key))
      return this.answer({ accept: request.key === 'Enter' });
    if (!isDeviceInput(request) || !('phase' in request) || request.phase === 'down')
      return { prompt, error: `The page waits for an answer to its ${prompt?.dialogType}` };
    // The button or key that raised the dialog must not stay down.
    if (request.phase === 'up') this.devices.send(request).catch(() => {});
    return { prompt };
  }

  private async changeTab(
    { action, tab }: Extract<RawInput, { tab: string }>,
    record: boolean,
  ): Promise<Reply> {
    const { driver, recorder, trail } = this.stage;
    await this.settle();
    recorder.seal();
    if (action === 'switch-tab') {
      await driver.tabs.switchTo(tab);
      return {};
    }
    if (driver.tabs.list().length === 1) return { error: "The last tab can't be closed" };
    const isInFlow = trail.isIn(tab);
    const isShown = currentTab(driver).id === tab;
    await driver.tabs.close(tab);
    if (isInFlow && record) recorder.add({ type: 'closeTab' }, undefined);
    if (isInFlow && record && isShown) trail.arriveIn(currentTab(driver).id);
    return {};
  }
}
