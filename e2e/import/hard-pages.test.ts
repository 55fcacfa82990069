import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { exportPlaywright } from '@matinee/codegen';
import { importTests } from '@matinee/codegen/import';
import { gatherScript } from '@matinee/steps';
import { parseTestText } from '@matinee/steps/text';
import { expect, test } from 'vitest';
import { casesFolder } from '../hard-pages/server.ts';

const needsReview = expect.objectContaining({ type: 'needsReview' });

/** Plain words and a target of that text are the same code. */
const spelledOut = (step) =>
  typeof step.target === 'string' && /^[\w ]+$/.test(step.target)
    ? { ...step, target: { text: step.target } }
    : step;

test.for(readdirSync(casesFolder))(
  'importing the export of %s gives the same steps',
  async (name) => {
    const source = (id: string) => ({
      id,
      test: parseTestText(readFileSync(join(casesFolder, name, id), 'utf8')),
    });
    const script = await gatherScript(source('case.test.yaml'), async (path) => source(path));
    // A sub-flow is a function, and so not straight-line code.
    const steps = script.test.steps.map((step) =>
      step.type === 'use' ? needsReview : spelledOut(step),
    );
    const [imported] = importTests(exportPlaywright(script), 'a.spec.ts');
    expect(imported!.test).toEqual({ ...script.test, steps });
    expect(imported!.leftOut).toHaveLength(
      script.test.steps.filter(({ type }) => type === 'use').length,
    );
  },
);
