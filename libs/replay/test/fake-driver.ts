// A Driver over a list of elements, for testing the replayer's own rules. What a browser does is tested in e2e/hard-pages.
import { setTimeout as sleep } from 'node:timers/promises';
import { applyEvent, queuedResult, type RunEvent } from '@matinee/results';
import { type Target, testSchema } from '@matinee/steps';
import { type Driver, type Job, replay, type ReplayPorts, type UiElement } from '../src/index.ts';

export interface FakeElement extends Partial<UiElement> {
  name: string;
  /** Why it can't be clicked, if it can't. */
  obstacle?: string;
  onClick?: (app: FakeApp) => void;
  /** What the field holds after it has been given a text. */
  keeps?: (text: string) => string;
}

export class FakeApp {
  /** What has reached the app, such as `click Save`. */
  readonly inputs: string[] = [];
  readonly lost = new AbortController();
  /** Called at each look for a target, so that an app can change at a known moment. */
  onLook?: (count: number) => void;
  isClosed = false;
  private looks = 0;

  constructor(public elements: FakeElement[] = []) {}

  named(name: string) {
    return this.elements.find((element) => element.name === name)!;
  }

  driver(): Driver {
    const refused = () => Promise.reject(new Error('The fake driver has no such input'));
    const of = ({ ref }: UiElement) => this.elements[Number(ref)];
    return {
      engine: 'fake',
      lost: this.lost.signal,
      find: async (target, options) => this.find(target, options?.limit),
      focused: async () => undefined,
      readBack: async (element) => of(element) && this.describe(of(element)),
      drawn: async () => {},
      nextChange: (maxMs) => sleep(Math.min(maxMs, 5)),
      screenshot: refused,
      close: async () => void (this.isClosed = true),
      input: { pointer: refused, wheel: refused, key: refused, type: refused, insertText: refused },
      actions: {
        click: async (element) => {
          const { obstacle, name, onClick } = of(element);
          if (obstacle) return { obstacle };
          this.inputs.push(`click ${name}`);
          onClick?.(this);
        },
        fill: async (element, text) => {
          const field = of(element);
          this.inputs.push(`fill ${field.name} with ${text}`);
          field.value = field.keeps?.(text) ?? text;
        },
        hover: refused,
        focus: refused,
        select: refused,
        grab: refused,
        drop: refused,
        abortDrag: refused,
        scrollIntoView: refused,
        scroll: refused,
      },
    };
  }

  private describe(element: FakeElement): UiElement {
    const { obstacle: _obstacle, onClick: _onClick, keeps: _keeps, ...given } = element;
    return {
      ref: String(this.elements.indexOf(element)),
      role: 'button',
      preview: `<${element.name}>`,
      text: element.name,
      visible: true,
      enabled: true,
      box: { x: 0, y: 0, width: 10, height: 10 },
      ...given,
    };
  }

  private find(target: Target, limit = 5) {
    this.onLook?.(++this.looks);
    const name =
      typeof target === 'string' ? target : (target.name ?? (target.css && `<${target.css}>`));
    const all = this.elements
      .filter((each) => each.name === name)
      .map((each) => this.describe(each));
    const visible = all.filter((element) => element.visible);
    return {
      state: 'found' as const,
      total: all.length,
      visibleTotal: visible.length,
      visible: visible.slice(0, limit),
      hidden: visible.length > 0 ? [] : all,
      loading: false,
    };
  }
}

/** Replays a test, and folds its events as the command line and the server do. */
export async function replayOn(
  app: FakeApp,
  written: object,
  job: Partial<Job> = {},
  ports: Partial<ReplayPorts> = {},
) {
  const test = testSchema.parse({ name: 'A test', timeoutMs: 50, ...written });
  const result = queuedResult('run', test, 'fake');
  const events: RunEvent[] = [];
  const evidence = { video: false, trace: false };
  await replay(
    {
      test,
      subflows: {},
      engine: 'fake',
      seed: 'seed',
      secrets: {},
      storageStates: {},
      evidence,
      ...job,
    },
    async () => app.driver(),
    {
      emit(event) {
        events.push(event);
        applyEvent(result, event);
      },
      readFile: () => Promise.reject(new Error('No such file')),
      saveArtifact: async ({ name, contentType, data }) => ({
        name,
        contentType,
        size: data.length,
        url: name,
      }),
      ...ports,
    },
  );
  const { extras } = result.resultData;
  return { ...result, ...extras, events, statuses: extras.steps.map(({ status }) => status) };
}
