import type { Test } from '@matinee/steps';
import type { ReactElement } from 'react';
import { problemsUnder } from '../../steps/fields/schema-field.tsx';
import { TargetField } from '../../steps/fields/target-field.tsx';
import { Cards } from './cards.tsx';
import { Section } from './section.tsx';
import type { TabProps } from './settings-tab.tsx';

const blank: NonNullable<Test['overlays']>[number] = {
  when: { role: 'dialog' },
  click: { role: 'button' },
};
const parts = [
  { name: 'when', label: 'When this shows' },
  { name: 'click', label: 'Click this' },
] as const;

export function OverlaysTab({ draft, problems }: TabProps): ReactElement {
  return (
    <Section
      title="Overlays"
      about="Cookie banners, surveys and other things that can cover the page at any moment. Each is dismissed whenever it shows, and the report says so."
    >
      <Cards
        noun="Overlay"
        adding="Add an overlay"
        items={draft.test.overlays}
        blank={blank}
        onChange={(overlays) => draft.set('overlays', overlays)}
      >
        {(overlay, replace, index) =>
          parts.map(({ name, label }) => (
            <TargetField
              key={name}
              label={label}
              value={overlay[name]}
              error={['overlays', index, name].reduce(problemsUnder, problems)[0]?.message}
              onChange={(target) => replace({ ...overlay, [name]: target })}
            />
          ))
        }
      </Cards>
    </Section>
  );
}
