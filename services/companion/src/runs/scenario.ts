import { invalid } from '@matinee/service-kit';
import {
  aboutSchema,
  catalogue,
  hasTrait,
  InvalidInput,
  type Step,
  type Test,
  testFields,
  testSchema,
  validate,
} from '@matinee/steps';
import { z } from 'zod';

/** The fields of a step that a phone is sent. Any other is refused, as a phone would ignore it. */
export const sentFields = new Set(
  'type name disabled allowFail onlyIf timeoutMs target value exact ms direction app url to from clipId'.split(
    ' ',
  ),
);
/** A saved test has these, and they only guide healing, which a phone never does. */
const healingFields = new Set(['key', 'intent', 'heal']);

const phoneSteps = Object.entries(catalogue)
  .filter(([type]) => hasTrait({ type }, 'onPhone'))
  .map(([, { schema }]) => {
    const fields = Object.entries<z.ZodType>(schema.shape);
    return z.strictObject(
      Object.fromEntries(
        fields.filter(([field]) => sentFields.has(field) || healingFields.has(field)),
      ),
    );
  });
const stepSchema = z
  .discriminatedUnion('type', phoneSteps as [z.ZodObject])
  .meta({ id: 'PhoneStep' }) as z.ZodType as z.ZodType<Step>;

const { name, app, vars, timeoutMs, testTimeoutMs } = testFields;

/** The part of the test format that a phone can honour. */
export const scenarioSchema = z
  .strictObject({
    name,
    app: app.describe('It is brought to the front first, with the data that it has.'),
    vars,
    timeoutMs,
    testTimeoutMs,
    steps: z.array(stepSchema).min(1).max(1000),
  })
  .meta({ id: 'Scenario' });

/** This applies the rules that concern several fields or steps, such as what `onlyIf` names. */
export const testOf = (scenario: z.infer<typeof scenarioSchema>): Test =>
  validate(testSchema, { ...scenario, platform: 'android' });

// On Android, `baseUrl` is only the value of a variable.
const harmless = new Set([
  ...Object.keys(aboutSchema.shape),
  'platform',
  'tags',
  'keepAppData',
  'baseUrl',
]);

/** What a phone can't honour is refused by name, never left out. */
export function checkForPhone(test: Test): void {
  if (test.platform !== 'android')
    throw invalid('A web test runs on a phone through a runner that is attached to its browser');
  const fields = Object.entries(test).filter(([field]) => !harmless.has(field));
  try {
    validate(scenarioSchema, Object.fromEntries(fields));
  } catch (error) {
    if (!(error instanceof InvalidInput)) throw error;
    const problems = error.message.replaceAll(/\. (Did you mean|The nearest).*/g, '');
    throw invalid(`A paired phone can't run this test by itself. ${problems}`);
  }
}
