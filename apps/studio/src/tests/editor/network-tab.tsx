import { SegmentedControl } from '@mantine/core';
import { type NetworkRule, networkRuleSchema } from '@matinee/steps';
import type { ReactElement } from 'react';
import type { z } from 'zod';
import { withField } from '../../steps/fields/field.ts';
import { problemsUnder } from '../../steps/fields/schema-field.tsx';
import { SchemaForm } from '../../steps/schema-form.tsx';
import { Cards } from './cards.tsx';
import { Section } from './section.tsx';
import type { TabProps } from './settings-tab.tsx';

type Action = NetworkRule['action'];

const actions: Record<Action, { label: string; start: object }> = {
  stub: { label: 'Answer it', start: { status: 200, body: '' } },
  block: { label: 'Block it', start: {} },
  delay: { label: 'Delay it', start: { delayMs: 1000 } },
  mock: { label: 'Send it elsewhere', start: { redirectUrl: '' } },
};

function ruleFor(action: Action, { urlPattern, method }: Partial<NetworkRule>): NetworkRule {
  return withField(
    { urlPattern, action, ...actions[action].start },
    'method',
    method,
  ) as NetworkRule;
}

function shapeOf({ action }: NetworkRule): Record<string, z.ZodType> {
  const schema = networkRuleSchema.options.find(({ shape }) => shape.action.value === action);
  return withField(schema?.shape ?? {}, 'action', undefined);
}

export function NetworkTab({ draft, problems }: TabProps): ReactElement {
  return (
    <Section
      title="Network rules"
      about="Change what happens to the page's requests, to test without a backend or to see how the app takes a slow or failing one. Rules are tried in order."
    >
      <Cards
        noun="Rule"
        adding="Add a rule"
        items={draft.test.networkRules}
        blank={ruleFor('stub', { urlPattern: '' })}
        onChange={(rules) => draft.set('networkRules', rules)}
      >
        {(rule, replace, index) => (
          <>
            <SegmentedControl
              size="xs"
              aria-label="What happens to a request"
              data={Object.entries(actions).map(([value, { label }]) => ({ value, label }))}
              value={rule.action}
              onChange={(action) => replace(ruleFor(action as Action, rule))}
            />
            <SchemaForm
              key={rule.action}
              shape={shapeOf(rule)}
              value={rule}
              problems={problemsUnder(problemsUnder(problems, 'networkRules'), index)}
              onChange={replace}
            />
          </>
        )}
      </Cards>
    </Section>
  );
}
