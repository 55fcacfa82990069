import { messageOf } from '@matinee/basics';
import { redactCredentials } from '@matinee/guard';
import type { Observation, OpenDriver } from '@matinee/replay';
import { escapeTemplate } from '@matinee/steps';
import { Actor } from './actor.ts';
import { coverFor } from './cover.ts';
import { browserOnly, notOnDevice, requestsOf } from './device.ts';
import { Inspection } from './inspection.ts';
import { keepJournals } from './journals.ts';
import { Performer } from './performer.ts';
import { Pilot } from './piloting/pilot.ts';
import type { LivePorts, LiveSession } from './ports.ts';
import type { LiveCommand, LiveJob, LiveReply, LiveRequest } from './protocol/index.ts';
import { mergeMotions } from './raw-input.ts';
import { setStage, type Stage } from './stage.ts';

type Handlers = {
  [Command in LiveCommand]: (request: LiveRequest<Command>) => Promise<LiveReply<Command>>;
};

function observe(observation: Observation, stage: Stage, performer: Performer): void {
  const { job, screen, prompts, recorder, trail, emit } = stage;
  if (observation.kind === 'titled') screen.setTitle(observation.tab, observation.title);
  else if (observation.kind === 'notice') emit({ type: 'notice', text: observation.text });
  else if (observation.kind === 'picker') {
    if (!job.inWindow) prompts.showPicker(observation.picker);
  } else if (observation.kind !== 'steered') recorder.observe(observation);
  else if (job.inWindow && recorder.isOn) {
    const { to, tab, from } = observation;
    // A replay can't open an empty tab, so it goes on in the one that it has.
    if (!/^https?:/.test(from)) trail.arriveIn(tab);
    const step = typeof to === 'string' ? { type: to } : performer.gotoStep(escapeTemplate(to.url));
    recorder.add(step, { id: tab, url: from });
  }
}

/** Opens a browser context that takes commands until it is closed. */
export async function openLiveSession(
  job: LiveJob,
  openDriver: OpenDriver,
  ports: LivePorts,
): Promise<LiveSession> {
  const stage = await setStage(job, openDriver, ports);
  const { driver, secrets, screen, prompts, recorder, outbox, emit } = stage;
  const journals = keepJournals(driver, secrets.echoes.hide);
  const performer = new Performer(stage);
  const actor = new Actor(stage, performer);
  const inspection = new Inspection(driver, secrets);
  const pilot = new Pilot(stage, actor, performer);
  await driver.authoring.observe((observation) => observe(observation, stage, performer));
  recorder.isOn = job.record;

  const cover = coverFor(driver);
  let startFailure: string | undefined;
  async function start(): Promise<void> {
    await cover(job.secrets);
    const { passwords } = performer.runner;
    secrets.onTyped = (password) => void passwords.typing(password);
    // On a device, that would cost two more readings of the screen for each frame.
    if (!driver.device && !job.inWindow) await passwords.coverFields();
    if (job.startUrl !== undefined)
      startFailure = await performer.start(job.startUrl).catch(messageOf);
    if (startFailure !== undefined) emit({ type: 'notice', text: startFailure });
  }
  const started = start();
  let queue: Promise<unknown> = started;

  /** The action at the end of the queue, while it hasn't begun. */
  let waiting: { request: LiveRequest<'action'>; reply: Promise<LiveReply<'action'>> } | undefined;

  function inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    waiting = undefined;
    const done = queue.then(work);
    queue = done.catch(() => {});
    return done;
  }

  /** The next input needn't wait for the steps of this one to be stored, but the reply does. */
  async function acting<Reply extends { error?: string }>(
    work: () => Promise<Reply>,
  ): Promise<Reply | { error: string }> {
    try {
      const reply = await inTurn(work);
      await outbox.stored();
      return secrets.hide(reply);
    } catch (error) {
      return { error: secrets.hideInRecord(messageOf(error)) };
    }
  }

  /** A mouse reports faster than a busy page takes it, so motions that wait are merged, not piled up. */
  function act(request: LiveRequest<'action'>): Promise<LiveReply<'action'>> {
    const merged = waiting && mergeMotions(waiting.request, request);
    if (waiting && merged) return Object.assign(waiting, { request: merged }).reply;
    const own: NonNullable<typeof waiting> = {
      request,
      reply: acting(() => {
        if (waiting === own) waiting = undefined;
        return actor.act(own.request);
      }),
    };
    waiting = own;
    return own.reply;
  }

  async function looking<Reply>(look: () => Promise<Reply>): Promise<Reply> {
    await started;
    const looked = prompts.dialog ? undefined : look();
    if (looked) await prompts.untilDialog(looked);
    if (prompts.dialog || !looked)
      throw new Error(`The page waits for an answer to its ${prompts.dialog?.dialogType}`);
    return looked;
  }

  async function flush(): Promise<void> {
    await actor.settle();
    recorder.seal();
    await outbox.stored();
  }

  const handlers: Handlers = {
    action: act,
    answer: (request) => acting(() => actor.answer(request)),
    inspect: (request) => inTurn(() => looking(() => inspection.inspect(request))),
    find: (request) => inTurn(() => looking(() => inspection.find(request))),
    pick: (point) => looking(() => inspection.pick(point)),
    count: ({ target }) => looking(() => inspection.count(() => performer.expand(target))),
    async console() {
      await started;
      return secrets.hideRecords(journals.console.read());
    },
    async deviceLog() {
      if (!driver.device) throw new Error('A browser has no device log. Read its console.');
      const lines = (await driver.device.log()).map((line) =>
        redactCredentials(secrets.hideInRecord(line)),
      );
      return { lines: lines.map((line) => line.slice(0, 1000)) };
    },
    async network({ failedOnly }) {
      await started;
      const { entries, dropped } = driver.device ? requestsOf(driver) : journals.network.read();
      return secrets.hideRecords({
        entries: entries.filter(({ status = 400 }) => !failedOnly || status >= 400),
        dropped,
      });
    },
    replay: (request) =>
      inTurn(async () => {
        screen.followsNewTabs = false;
        if (prompts.dialog) await actor.answer({ accept: false });
        return secrets.hideRecords(await performer.replay(request));
      }),
    saveState: () =>
      inTurn(() =>
        looking(async () => {
          if (!driver.storage) throw new Error(`The engine "${job.engine}" can't save a sign-in`);
          return { state: await driver.storage.save() };
        }),
      ),
    screenshot: (request) => looking(() => pilot.screenshot(request)),
    snapshot: (request) => inTurn(() => looking(() => pilot.lookout.snapshot(request))),
    search: (request) => inTurn(() => looking(() => pilot.lookout.search(request))),
    act: (request) => inTurn(() => pilot.act(request)),
    wait: (request) => looking(() => pilot.wait(request)),
    tabs: (request) => inTurn(() => pilot.tabs(request)),
    evaluate: (request) => inTurn(() => looking(() => pilot.evaluate(request))),
    locators: (request) => inTurn(() => looking(() => pilot.locators(request))),
    captureNetwork: (request) => inTurn(() => looking(() => pilot.captureNetwork(request))),
    mock: (request) => inTurn(() => pilot.mock(request)),
    cdp: (request) => inTurn(() => looking(() => pilot.cdp(request))),
    flush: () => inTurn(flush).then(() => ({})),
  };

  return {
    lost: driver.lost,
    handle(command, request, given = {}) {
      const browsersOwn = driver.device && browserOnly[command];
      if (browsersOwn) return Promise.reject(notOnDevice(browsersOwn));
      secrets.add(given);
      if (Object.keys(given).length > 0) void inTurn(() => cover(given));
      return handlers[command](request).catch((error: unknown) => {
        throw new Error(secrets.hideInRecord(messageOf(error)));
      });
    },
    watch(on) {
      screen.watch(on);
      if (!on) return;
      for (const prompt of prompts.open) emit({ type: 'prompt-opened', prompt });
      if (startFailure !== undefined && !/^https?:/.test(driver.navigation.url()))
        emit({ type: 'notice', text: startFailure });
    },
    async close() {
      screen.watch(false);
      await flush().finally(() => driver.close());
    },
  };
}
