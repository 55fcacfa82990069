import { Menu } from '@mantine/core';
import { describeStep, describeTarget, isAssertion, type Step } from '@matinee/steps';
import { CircleCheck, Copy, MousePointerClick } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Picked } from '../live/element-picker.ts';
import { over, type Size } from '../live/screen.tsx';
import { MenuItem } from '../shared/controls.tsx';
import { useOpenerRefocus } from '../shared/focus.ts';

interface SuggestionsProps {
  picked: Picked;
  page: Size;
  onChoose: (step: Step) => void;
  onClose: () => void;
}

/** The menu's heading names the element, so its items needn't. */
function withoutTarget(step: Step): string {
  const target = 'target' in step && step.target !== undefined ? describeTarget(step.target) : '';
  return describeStep(step)
    .replace(` in ${target}`, '')
    .replace(`checkpoint of ${target}`, 'checkpoint')
    .replace(` ${target}`, '')
    .replace(' with ""', '…');
}

/** Ready-made steps for a picked element. */
export function Suggestions({
  picked: { box, element, steps },
  page,
  onChoose,
  onClose,
}: SuggestionsProps): ReactElement {
  useOpenerRefocus();
  return (
    <Menu opened position="bottom-start" shadow="md" width={300} onChange={onClose}>
      <Menu.Target>
        <button
          type="button"
          aria-label={`Steps for ${element.description}`}
          tabIndex={-1}
          style={{ ...over(box, page), opacity: 0 }}
        />
      </Menu.Target>
      <Menu.Dropdown style={{ overflowWrap: 'anywhere' }}>
        <Menu.Label>{element.description}</Menu.Label>
        {steps.map((step, index) => (
          <Menu.Item
            key={index}
            fz={13}
            leftSection={
              isAssertion(step) ? <CircleCheck size={14} /> : <MousePointerClick size={14} />
            }
            onClick={() => onChoose(step)}
          >
            {withoutTarget(step)}
          </Menu.Item>
        ))}
        <Menu.Divider />
        <MenuItem
          fz={13}
          icon={Copy}
          onClick={() => void navigator.clipboard.writeText(JSON.stringify(element.target))}
        >
          Copy its target
        </MenuItem>
      </Menu.Dropdown>
    </Menu>
  );
}
