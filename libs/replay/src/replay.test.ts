import { describe, expect, test } from 'vitest';
import { FakeApp, replayOn } from '../test/fake-driver.ts';

const click = (target: string, more = {}) => ({ type: 'click', target, ...more });
const buttons = (...names: string[]) => new FakeApp(names.map((name) => ({ name })));

describe('a verdict', () => {
  test('a run passes when each step does, and ends with the driver closed', async () => {
    const app = buttons('Open', 'Save');
    const run = await replayOn(app, { steps: [click('Open'), click('Save')] });
    expect(run).toMatchObject({ status: 'passed', statuses: ['passed', 'passed'] });
    expect(app).toMatchObject({ inputs: ['click Open', 'click Save'], isClosed: true });
    expect(run.events.at(-1)).toMatchObject({ type: 'run-finished' });
  });

  test('a failed step skips the rest, and the "after" steps still run', async () => {
    const app = buttons('Save', 'Tidy');
    const run = await replayOn(app, {
      steps: [click('Gone'), click('Save')],
      after: [click('Tidy')],
    });
    expect(run).toMatchObject({ status: 'failed', statuses: ['failed', 'skipped'] });
    expect(app.inputs).toEqual(['click Tidy']);
  });

  test.each([
    ['before', 'broken', 'A "before" step failed.'],
    ['after', 'failed', 'An "after" step failed.'],
  ])('a failure in "%s" makes the run %s', async (phase, status, error) => {
    const run = await replayOn(buttons('Save'), {
      [phase]: [click('Gone')],
      steps: [click('Save')],
    });
    expect(run).toMatchObject({ status, error: expect.stringContaining(error) });
  });

  test('a run in which no step ran is no pass', async () => {
    const run = await replayOn(buttons('Save'), { steps: [click('Save', { disabled: true })] });
    expect(run).toMatchObject({ status: 'broken', error: 'No step ran, so nothing was tested' });
  });

  test('an allowed failure is a warning, and skips the steps that depend on it', async () => {
    const steps = [
      click('Gone', { allowFail: true, name: 'banner' }),
      click('Close', { onlyIf: 'banner' }),
      click('Save'),
    ];
    const app = buttons('Close', 'Save');
    expect(await replayOn(app, { steps })).toMatchObject({
      status: 'passed',
      statuses: ['failed', 'skipped', 'passed'],
      warnings: [{ kind: 'allowedFailure' }],
    });
    expect(app.inputs).toEqual(['click Save']);
    expect(await replayOn(app, { steps }, { failOnWarnings: true })).toMatchObject({
      status: 'failed',
    });
  });

  test.each([
    [{ steps: [{ type: 'goto', url: 'http://shop.test/' }] }, '"navigation"'],
    [
      { networkRules: [{ urlPattern: '**', action: 'block' }], steps: [click('Save')] },
      '"network"',
    ],
  ])('what the engine lacks is refused by name: %j', async (written, capability) => {
    expect(await replayOn(buttons('Save'), written)).toMatchObject({
      status: 'broken',
      error: expect.stringContaining(`the capability ${capability}, which the fake engine lacks`),
    });
  });

  test('a lost driver breaks the run, even in a step that may fail', async () => {
    const app = buttons('Save');
    app.onLook = () => app.lost.abort(new Error('The browser crashed'));
    const run = await replayOn(app, { steps: [click('Gone', { allowFail: true }), click('Save')] });
    expect(run).toMatchObject({
      status: 'broken',
      error: expect.stringContaining('The browser crashed'),
    });
    expect(app.inputs).toEqual([]);
  });

  test.each([
    ['cancel', ['click Tidy']],
    ['abandon', []],
  ])('after "%s", the app gets only %j', async (port, inputs) => {
    const [app, stop] = [buttons('Save', 'Tidy'), new AbortController()];
    app.onLook = () => stop.abort();
    const written = {
      steps: [click('Gone', { timeoutMs: 60_000 }), click('Save')],
      after: [click('Tidy')],
    };
    expect(await replayOn(app, written, {}, { [port]: stop.signal })).toMatchObject({
      status: 'cancelled',
    });
    expect(app.inputs).toEqual(inputs);
  });
});

describe('a target', () => {
  test('an action waits until its target is there, visible and uncovered, and acts once', async () => {
    const app = new FakeApp();
    const changes = [
      () => app.elements.push({ name: 'Save', visible: false, obstacle: 'it is covered by <div>' }),
      () => (app.named('Save').visible = true),
      () => (app.named('Save').obstacle = undefined),
    ];
    app.onLook = (count) => count % 2 === 0 && changes.shift()?.();
    expect(await replayOn(app, { timeoutMs: 60_000, steps: [click('Save')] })).toMatchObject({
      status: 'passed',
    });
    expect([changes, app.inputs]).toEqual([[], ['click Save']]);
  });

  test.each([
    ['two visible matches', [{ name: 'Save' }, { name: 'Save' }], /2 /],
    ['only a hidden match', [{ name: 'Save', visible: false }], /hidden/],
    ['a covered match', [{ name: 'Save', obstacle: 'it is covered by <div>' }], /covered by <div>/],
  ])('a click fails on %s, and the app sees nothing', async (_case, elements, cause) => {
    const app = new FakeApp(elements);
    expect(await replayOn(app, { steps: [click('Save')] })).toMatchObject({
      status: 'failed',
      error: expect.stringMatching(cause),
    });
    expect(app.inputs).toEqual([]);
  });

  test('the absence of a target that a variable leaves empty proves nothing', async () => {
    const steps = [{ type: 'assertHidden', target: { text: '{{warning}}' } }];
    expect(await replayOn(buttons(), { vars: { warning: '' }, steps })).toMatchObject({
      status: 'broken',
      error: expect.stringContaining("The target's {{warning}} is empty"),
    });
  });
});

describe('a step', () => {
  test.each([
    ['Total: 36', 'passed'],
    ['Total: 360', 'failed'],
    ['Total: 36.50', 'failed'],
    ['Total: -36', 'failed'],
  ])('"36" in "%s" has %s', async (text, status) => {
    const steps = [{ type: 'assertText', target: 'Total', value: '36' }];
    expect(await replayOn(new FakeApp([{ name: 'Total', text }]), { steps })).toMatchObject({
      status,
    });
  });

  test('a fill fails if the field drops a part of its text', async () => {
    const app = new FakeApp([
      { name: 'Name', control: 'text', value: '', keeps: (text) => text.slice(0, 3) },
    ]);
    const fill = (value: string) =>
      replayOn(app, { steps: [{ type: 'fill', target: 'Name', value }] });
    expect(await fill('Ada')).toMatchObject({ status: 'passed' });
    expect(await fill('Adalbert')).toMatchObject({ status: 'failed', statuses: ['failed'] });
  });

  test('a check fails if the box stays empty, and leaves a ticked box alone', async () => {
    const box = { control: 'toggle', role: 'checkbox' } as const;
    const app = new FakeApp([
      { name: 'Stuck', checked: false, ...box },
      { name: 'Ticked', checked: true, ...box },
    ]);
    const steps = ['Ticked', 'Stuck'].map((target) => ({ type: 'check', target }));
    expect(await replayOn(app, { steps })).toMatchObject({ statuses: ['passed', 'failed'] });
    expect(app.inputs).toEqual(['click Stuck']);
  });

  test('an extracted value reaches a later step, in each round of a loop', async () => {
    const next = ({ elements: [count] }: FakeApp) => (count.text = String(Number(count.text) + 1));
    const app = new FakeApp([
      { name: 'Count', text: '1' },
      { name: 'Next', onClick: next },
      { name: 'Note', control: 'text', value: '' },
    ]);
    const steps = [
      click('Next'),
      { type: 'extract', target: 'Count', as: 'count' },
      { type: 'fill', target: 'Note', value: 'No. {{count}}' },
    ];
    expect(await replayOn(app, { steps: [{ type: 'repeat', times: 2, steps }] })).toMatchObject({
      status: 'passed',
    });
    expect(app.inputs.filter((input) => input.startsWith('fill'))).toEqual([
      'fill Note with No. 2',
      'fill Note with No. 3',
    ]);
  });

  test("a sub-flow's failure is its caller's", async () => {
    const subflows = { pay: { name: 'Pay', steps: [click('Gone')] } };
    const run = await replayOn(
      buttons('Save'),
      { steps: [{ type: 'use', test: 'pay' }, click('Save')] },
      { subflows },
    );
    expect(run).toMatchObject({ status: 'failed', statuses: ['failed', 'skipped'] });
  });

  test('a secret reaches the app, and no event', async () => {
    const value = 'correct-horse-battery';
    const app = new FakeApp([
      { name: 'Key', control: 'text', value: '' },
      { name: 'Echo', text: `You gave ${value}` },
    ]);
    const steps = [
      { type: 'fill', target: 'Key', value: '{{secret.KEY}}' },
      { type: 'assertText', target: 'Echo', value: 'Welcome' },
    ];
    const run = await replayOn(app, { steps }, { secrets: { KEY: { value } } });
    expect(app.inputs).toEqual([`fill Key with ${value}`]);
    expect(run.error).toContain('You gave');
    expect(JSON.stringify(run.events)).not.toContain(value);
  });
});
