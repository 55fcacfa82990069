// Someone at the studio's live screen: they see the page, and send nothing but raw input.
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Browsers } from '@matinee/drivers';
import { openLiveSession } from '@matinee/live';
import {
  liveCommands,
  type LiveEvent,
  liveEventSchema,
  type LiveJob,
} from '@matinee/live/protocol';
import { replay } from '@matinee/replay';
import { applyEvent, queuedResult } from '@matinee/results';
import {
  actionReplySchema,
  actionSchema,
  actReplySchema,
  actSchema,
} from '@matinee/sessions-service/action-schemas';
import { sendAct, sendAction } from '@matinee/sessions-service/actions';
import { type Step, type Target, testSchema, withKey, writtenKey } from '@matinee/steps';
import { expect, vi } from 'vitest';

const routes = {
  ...liveCommands,
  action: { request: actionSchema, reply: actionReplySchema, translate: sendAction },
  act: { request: actSchema, reply: actReplySchema, translate: sendAct },
};

const fileAt = async (path: string) => ({
  name: basename(path),
  contentType: 'text/plain',
  data: await readFile(path),
});

export async function sitDown(browsers: Browsers, job: Partial<LiveJob>) {
  const stored = new Map<string, Step>();
  const fingerprints = new Map<string, unknown[]>();
  const secrets = {};
  const events: LiveEvent[] = [];
  const frames: Buffer[] = [];
  /** Everything that has left the session, but for secrets on their way to be stored. */
  const sent: unknown[] = [];
  let baseUrl: string | undefined;

  const session = await openLiveSession(
    { engine: 'chromium', record: true, secrets: {}, ...job },
    browsers.open,
    {
      onFrame: (jpeg) => frames.push(jpeg),
      onEvent: (event) => void (events.push(liveEventSchema.parse(event)), sent.push(event)),
      readFile: fileAt,
      recording: {
        async put(step, taken) {
          stored.set(writtenKey(step)!, step);
          if (taken.length > 0) fingerprints.set(writtenKey(step)!, taken);
          sent.push(step, taken);
        },
        remove: async (key) => void stored.delete(key),
        async saveSecret({ name, value, origin, replaces }) {
          let free = replaces ?? name;
          while (!replaces && free in secrets) free += '_2';
          secrets[free] = { value, origins: [origin] };
          return free;
        },
        saveFile: () => Promise.reject(new Error('a streamed session names its files by id')),
        setBaseUrl: async (url) => void (baseUrl = url),
      },
    },
  );

  async function ask(command: keyof typeof routes, request = {}, given?): Promise<any> {
    const { request: asked, reply: answered, translate } = routes[command];
    const send = (name, body) => session.handle(name, body, given);
    const reply = await (translate?.(send, asked.parse(request)) ??
      send(command, asked.parse(request)));
    if (command === 'act' && reply.error) throw new Error(reply.error);
    sent.push(reply);
    return answered.parse(JSON.parse(JSON.stringify(reply)));
  }

  async function input(request: object) {
    const reply = await ask('action', request);
    expect(reply.error).toBeUndefined();
    return reply;
  }

  /** Waits for an element to stand still, and gives its middle or a point from its top left. */
  async function see(target: Target, offset?: { x: number; y: number }) {
    let last;
    const box = await vi.waitFor(
      async () => {
        const before = last;
        ({ boxes: last } = await ask('count', { target }));
        if (last.length !== 1)
          throw new Error(`${JSON.stringify(target)} shows ${last.length} times`);
        expect(last).toEqual(before);
        return last[0];
      },
      { timeout: 30_000, interval: 30 },
    );
    return { x: box.x + (offset?.x ?? box.width / 2), y: box.y + (offset?.y ?? box.height / 2) };
  }

  const pointer = (phase: string, at: object, more = {}) =>
    input({ action: 'pointer', phase, ...at, ...more });
  const pointAt = async (target: Target, offset?) => {
    let at = await see(target, offset);
    if (at.y > 720) {
      await input({ action: 'wheel', x: 5, y: 5, deltaY: at.y - 360 });
      await expect.poll(async () => (at = await see(target, offset)).y).toBeLessThan(720);
    }
    await pointer('move', at);
    return at;
  };
  const key = (name: string) => input({ action: 'key', key: name });

  async function test() {
    await ask('flush');
    return testSchema.parse({ name: 'Recorded', baseUrl, steps: [...stored.values()] });
  }

  return {
    session,
    events,
    frames,
    sent,
    secrets,
    ask,
    input,
    see,
    pointer,
    pointAt,
    key,
    test,
    /** As a job carries them. */
    fingerprints: () => ({ '': [...fingerprints.values()].flat() }),
    click: async (target: Target, { offset, times = 1, ...more } = {}) => {
      const at = await pointAt(target, offset);
      let reply;
      for (let count = 1; count <= times; count++) {
        await pointer('down', at, { ...more, count });
        reply = await pointer('up', at, { ...more, count });
      }
      return reply;
    },
    drag: async (from: Target, to: Target, { grip, end } = {}) => {
      const start = await pointAt(from, grip);
      const finish = await see(to, end);
      await pointer('down', start);
      for (let part = 1; part <= 8; part++) {
        const between = (axis: 'x' | 'y') =>
          start[axis] + ((finish[axis] - start[axis]) * part) / 8;
        await pointer('move', { x: between('x'), y: between('y') });
      }
      await pointer('up', finish);
    },
    /** Waits for an element to go. */
    lose: async (target: Target) => {
      await expect.poll(async () => (await ask('count', { target })).count).toBe(0);
    },
    type: async (text: string) => {
      for (const character of text) await key(character);
    },
    /** Waits for a question that the screencast can't show, and answers it. */
    answer: async (kind: string, answer: object) => {
      const open = () => {
        const closed = events.flatMap((event) => (event.type === 'prompt-closed' ? event.id : []));
        const prompts = events.flatMap((event) =>
          event.type === 'prompt-opened' ? event.prompt : [],
        );
        return prompts.find((prompt) => prompt.kind === kind && !closed.includes(prompt.id));
      };
      const prompt = await vi.waitUntil(open, { timeout: 30_000 });
      expect(await ask('answer', { id: prompt.id, ...answer })).toEqual({});
      return prompt;
    },
    /** The recording, without the keys that differ each time. */
    steps: async () => {
      return JSON.parse(
        JSON.stringify((await test()).steps.map((step) => withKey(step, undefined))),
      );
    },
    [Symbol.asyncDispose]: () => session.close(),
  };
}

export type Person = Awaited<ReturnType<typeof sitDown>>;

/** Replays a test in a fresh context. */
export async function runTest(browsers: Browsers, test, more = {}, ports = {}) {
  const result = queuedResult('run', test, 'chromium');
  const job = {
    test,
    subflows: {},
    engine: 'chromium',
    seed: 'seed',
    secrets: {},
    storageStates: {},
    evidence: { video: false, trace: false },
    ...more,
  };
  await replay(job, browsers.open, {
    emit: (event) => applyEvent(result, event),
    readFile: fileAt,
    saveArtifact: async ({ name, contentType }) => ({ name, contentType, url: '', size: 0 }),
    ...ports,
  });
  return result;
}
