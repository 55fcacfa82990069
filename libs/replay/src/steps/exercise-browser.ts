import type { ExerciseBrowser, Call } from '@matinee/checks';
import type { ControlKind, UiElement } from '../driver/element.ts';
import type { Obstacle } from '../driver/input.ts';
import { StepFailure } from '../failure.ts';
import { StepDeadline } from '../step-deadline.ts';
import { unlessAborted } from '../time-limit.ts';
import { facet, type StepContext } from './context.ts';

/** Actions need no more of an element than its ref. */
const elementWith = (ref: string, control?: ControlKind): UiElement => ({
  ref,
  control,
  role: '',
  name: '',
  preview: '',
  text: '',
  visible: true,
  enabled: true,
  box: { x: 0, y: 0, width: 0, height: 0 },
});

const obstacleIn = (outcome: Obstacle | object | undefined): string | undefined =>
  outcome && 'obstacle' in outcome ? outcome.obstacle : undefined;

/** The driver, as `exercise` uses it. */
export function exerciseBrowser(
  { driver, deadline }: StepContext,
  waitMs: number,
): ExerciseBrowser {
  const { actions } = driver;
  const { signal } = deadline;
  const navigation = facet(driver, 'navigation');
  const ownTabs = new Set(driver.tabs?.list().map(({ id }) => id));

  /** The step as a whole has a long time, so each call gets a deadline of its own. */
  async function timed<Value>(work: () => Promise<Value>): Promise<Value> {
    let value: Value | undefined;
    try {
      await new StepDeadline(driver, waitMs).oversee(
        async () => void (value = await work()),
        [signal],
      );
    } catch (error) {
      if (error instanceof StepFailure) deadline.stop(error);
      throw error;
    }
    return value as Value;
  }

  return {
    waitMs,
    signal,
    top: () => timed(facet(driver, 'documents').top),
    guard: facet(driver, 'gate').guard,
    goto: (url) =>
      timed(async () => {
        // Going to a fragment of the same document would load nothing.
        const isSameDocument =
          url.includes('#') && navigation.url().split('#')[0] === url.split('#')[0];
        await navigation.goto(url, waitMs);
        if (isSameDocument) await navigation.move('reload', waitMs);
      }),
    click: (ref) => timed(() => actions.click(elementWith(ref))).then(obstacleIn),
    fill: (ref, text, isWhole) =>
      timed(() =>
        actions.fill(elementWith(ref, isWhole ? 'whole' : 'text'), text, { secret: false }),
      ).then(obstacleIn),
    choose: (ref, option) =>
      timed(() => actions.select(elementWith(ref), [option])).then(obstacleIn),
    pressEnter: (ref) =>
      timed(async () => {
        const obstacle = obstacleIn(await actions.focus(elementWith(ref), 'keys'));
        if (obstacle === undefined) await driver.input.key('Enter');
        return obstacle;
      }),
    settle: () => timed(driver.drawn),
    isNavigating: async () => (await timed(navigation.pendingNavigation)) !== undefined,
    // It also tidies up, which a step that was stopped has to do too.
    evaluate: async (expression) =>
      driver.script &&
      unlessAborted(driver.script.evaluate(expression, {}), AbortSignal.timeout(waitMs)),
    async closeNewTabs() {
      for (const { id } of driver.tabs?.list() ?? [])
        if (!ownTabs.has(id)) await driver.tabs?.close(id).catch(() => undefined);
    },
    listen({ onCall, onException, onQuestion }) {
      const stops = [
        facet(driver, 'network').onRequest(({ method, url, resourceType, reply, finished }) => {
          const call: Call = { method, url, resourceType };
          void reply.then((answer) => (call.status = answer?.status));
          void finished.then(({ failure }) => (call.failure = failure));
          onCall(call);
        }),
        driver.dialogs?.handle(({ kind, message, answer }) => {
          const isQuestion = kind === 'confirm' || kind === 'prompt';
          if (isQuestion) onQuestion(message);
          void answer({ accept: !isQuestion });
        }),
        driver.console?.onEntry(({ level, text }) => {
          if (level === 'exception') onException(text);
        }),
        driver.files?.handleChooser(() => {}),
      ];
      return () => {
        for (const stop of stops) stop?.();
      };
    },
  };
}
