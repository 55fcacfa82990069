import { describe, expect, test } from 'vitest';
import { openFake } from '../test/fake-session.ts';

const button = (name: string) => ({ role: 'button', name });
const click = (target: unknown) => ({ type: 'click', target });
const move = (x: number) => ({ action: 'pointer', phase: 'move', x, y: 0 }) as const;

describe('steps', () => {
  test.for([{ ref: 'e1' }, { point: { x: 0, y: 0 } }, 'Save'])(
    '%j is recorded as a lasting target',
    async (target) => {
      await using session = await openFake([{ name: 'Save' }]);
      await session.handle('snapshot', {});
      await session.handle('steps', { steps: [click(target)], resolveTarget: true });
      expect(session.app.inputs).toEqual(['click Save']);
      expect(await session.recorded()).toEqual([click(button('Save'))]);
    },
  );

  test.for([{ type: 'assertHidden' }, { type: 'assertCount', count: 0 }])(
    '$type reads tag names as CSS when no text has them',
    async (check) => {
      await using session = await openFake([{ name: '<ul li>' }]);
      const steps = [{ ...check, target: 'ul li' }];
      const { error } = await session.handle('steps', { steps, resolveTarget: true, timeoutMs: 1 });
      expect(error).toMatch(/but it is (visible|1)/);
    },
  );

  test("a whole step keeps its author's words, and `record: false` keeps it out", async () => {
    await using session = await openFake([{ name: 'Save' }]);
    await session.handle('steps', { steps: [click('Save')] });
    await session.handle('steps', { steps: [click('Save')], record: false });
    expect(session.app.inputs).toHaveLength(2);
    expect(await session.recorded()).toEqual([click('Save')]);
  });

  test.for([
    [{ ref: 'e9' }, 'No element is known as e9. Take a snapshot.'],
    [{ point: { x: 5, y: 0 } }, 'There is no element at 5, 0'],
    ['Leave', 'Expected one element for "Leave", but nothing that shows matches it'],
    ['Save', 'Expected one element for "Save", but it fits button "Save", and button "Save"'],
  ])('%j is refused, and nothing is touched', async ([target, error]) => {
    await using session = await openFake([{ name: 'Save' }, { name: 'Save' }]);
    const request = { steps: [click(target)], resolveTarget: true, timeoutMs: 1 };
    expect(await session.handle('steps', request)).toMatchObject({ error });
    expect([session.app.inputs, await session.recorded()]).toEqual([[], []]);
  });

  test('the first that fails stops the rest, and is named by its place', async () => {
    await using session = await openFake([{ name: 'Save' }]);
    const steps = [click('Save'), click({ ref: 'e9' }), click('Save')];
    expect((await session.handle('steps', { steps })).error).toMatch(
      /^Step 2 of 3 failed, after the earlier ones were done: No element/,
    );
    expect(await session.recorded()).toEqual([click('Save')]);
  });

  test('what they changed can be asked for', async () => {
    await using session = await openFake([
      { name: 'Home' },
      { name: 'Save', onClick: (app) => (app.elements = [app.elements[0], { name: 'Undo' }]) },
    ]);
    expect(
      await session.handle('steps', { steps: [click('Save')], reportChanges: true }),
    ).toMatchObject({
      done: ['Click "Save"'],
      changes: { changes: 'e3 button "Undo"', gone: 'e2' },
    });
  });

  test('a password in one becomes a secret, and is in no reply', async () => {
    await using session = await openFake([{ name: 'PIN', secretName: 'PIN', control: 'text' }]);
    const step = { type: 'fill', target: 'PIN', value: 'correct horse' };
    const reply = await session.handle('steps', { steps: [step] });
    expect(JSON.stringify(reply)).not.toContain('horse');
    expect(session.secrets).toEqual({ PIN: 'correct horse' });
    expect(await session.recorded()).toEqual([{ ...step, value: '{{secret.PIN}}' }]);
  });
});

describe('raw input', () => {
  test('motions that wait are merged, but never across a press', async () => {
    await using session = await openFake([]);
    const turn = { action: 'wheel', x: 0, y: 0, deltaY: 100 } as const;
    const events = [move(1), move(2), { ...move(2), phase: 'down' } as const, move(3), turn, turn];
    await Promise.all(events.map((event) => session.handle('input', { events: [event] })));
    expect(session.app.inputs).toEqual([
      'pointer ["move",2]',
      'pointer ["down",2]',
      'pointer ["move",3]',
      'wheel [200]',
    ]);
  });

  test('a dialog holds up steps and presses, until a key answers it', async () => {
    await using session = await openFake([{ name: 'Save' }]);
    session.confirm();
    const waits = { error: 'The page waits for an answer to its confirm' };
    expect(await session.handle('steps', { steps: [click('Save')] })).toMatchObject(waits);
    expect(await session.handle('input', { events: [{ ...move(1), phase: 'down' }] })).toEqual(
      waits,
    );
    expect(await session.handle('input', { events: [move(1)] })).toMatchObject({
      prompt: { message: 'Sure?' },
    });
    await session.handle('input', { events: [{ action: 'key', key: 'Escape' }] });
    expect(session.app.inputs).toEqual(['answer [{"accept":false}]']);
  });

  test('a click into a field and the typing that follows are one step', async () => {
    await using session = await openFake([]);
    const target = { label: 'Name' };
    session.observe({ step: click(target), subject: 'name', leadIn: 'subject' });
    for (const value of ['A', 'A{{'])
      session.observe({ step: { type: 'fill', target, value }, subject: 'name' });
    expect(await session.recorded()).toEqual([{ type: 'fill', target, value: String.raw`A\{{` }]);
  });
});
