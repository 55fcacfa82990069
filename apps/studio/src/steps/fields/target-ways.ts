import {
  type Platform,
  type Strategy,
  strategyOf,
  webStrategies,
  type Target,
} from '@matinee/steps';
import { withField } from './field.ts';

export type Way = Strategy | 'plain';

export const wayNames: Record<Way, string> = {
  role: 'Role',
  label: 'Label',
  placeholder: 'Placeholder',
  text: 'Text',
  testId: 'Test id',
  alt: 'Alt text',
  title: 'Title',
  css: 'CSS',
  id: 'Resource id',
  description: 'Description',
  class: 'Class',
  point: 'Point',
  plain: 'Text or CSS',
};

export const ways: Record<Platform, Way[]> = {
  web: [...webStrategies, 'plain'],
  android: ['text', 'description', 'id', 'class', 'placeholder', 'label', 'role', 'point', 'plain'],
};

export const namesOnDevice: Partial<Record<Way, string>> = {
  placeholder: 'Hint',
  plain: 'Any words',
};

export const commonRoles = [
  'alert',
  'button',
  'cell',
  'checkbox',
  'combobox',
  'dialog',
  'form',
  'heading',
  'img',
  'link',
  'list',
  'listitem',
  'menuitem',
  'navigation',
  'option',
  'radio',
  'row',
  'searchbox',
  'status',
  'switch',
  'tab',
  'table',
  'textbox',
];

export function switchWay(target: Target, way: Way): Target {
  const { strategy, value } =
    typeof target === 'string' ? { strategy: 'text', value: target } : strategyOf(target);
  const query = typeof target === 'string' ? {} : target;
  // A role's name is the words that the other ways look for.
  const words = strategy === 'role' || strategy === 'point' ? (query.name ?? '') : value;
  if (way === 'plain') return words;
  const rest = withField(withField(query, strategy, undefined), 'name', undefined);
  if (way === 'point') return { point: { x: 0, y: 0 } };
  return way === 'role'
    ? withField({ role: '', ...rest }, 'name', words || undefined)
    : { [way]: words, ...rest };
}
