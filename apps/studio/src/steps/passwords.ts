import { dataOf } from '@matinee/api-client';
import {
  isFieldStep,
  type SeenField,
  spellsOutText,
  type Step,
  stepKeys,
  type Test,
  withPasswords,
} from '@matinee/steps';
import { api, withId } from '../shared/api.ts';

/** Stores each password that a test spells out as a secret, and gives the test that names those. */
export async function storePasswords(test: Test, fingerprints: SeenField[]): Promise<Test> {
  const references = new Map<string, string>();
  withPasswords([{ test, fingerprints }], (password) => {
    references.set(password, '');
    return password;
  });
  if (references.size === 0) return test;
  for (const value of references.keys()) {
    const { name } = await dataOf(
      api.POST('/api/v1/secrets', { body: { name: 'PASSWORD', value } }),
    );
    references.set(value, `{{secret.${name}}}`);
  }
  const [stored = test] = withPasswords(
    [{ test, fingerprints }],
    (password) => references.get(password) ?? password,
  );
  return stored;
}

/** The same for a step of a recording, whose page can say what its field is. */
export async function storePasswordIn(step: Step, sessionId: string): Promise<Step> {
  const test = { name: '', steps: [step] };
  const target = isFieldStep(step) && spellsOutText(step) ? step.target : undefined;
  const found =
    target === undefined
      ? undefined
      : // A session that has ended has no page to ask.
        await dataOf(
          api.POST('/api/v1/live-sessions/{id}/count', { ...withId(sessionId), body: { target } }),
        ).catch(() => undefined);
  const seen = { step: stepKeys(test).get(step) ?? '', element: { inputType: 'password' } };
  const { steps } = await storePasswords(test, found?.isPassword ? [seen] : []);
  return steps[0] ?? step;
}
