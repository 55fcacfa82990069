import { z } from 'zod';
import { stepFlags } from '../../libs/steps/src/fields.ts';
import { catalogue } from '../../libs/steps/src/index.ts';
import { code, page, table } from './markdown.js';

const groups = {
  navigation: 'Navigation',
  action: 'Actions',
  data: 'Data',
  flow: 'Flow',
  assertion: 'Assertions',
  page: 'Page checks',
};

const kinds = { string: 'text', integer: 'whole number', boolean: 'true or false' };

function kindOf(schema) {
  const reference = schema.$ref?.split('/').at(-1);
  if (reference) return reference === 'Target' ? '[target](tests.md#targets)' : 'list of steps';
  if (schema.enum) return schema.enum.map(code).join(', ');
  if (schema.anyOf) return schema.anyOf.map(kindOf).join(', or ');
  if (schema.type === 'array') return `list of ${kindOf(schema.items)}`;
  if (schema.properties) return code(`{ ${Object.keys(schema.properties).join(', ')} }`);
  if (schema.type === 'object') return 'names and values';
  return kinds[schema.type] ?? schema.type ?? 'any JSON';
}

function fieldTable(fields) {
  if (fields.length === 0) return [];
  const { properties, required = [] } = z.toJSONSchema(z.object(Object.fromEntries(fields)));
  const rows = Object.entries(properties).map(([name, schema]) => {
    const meaning = [required.includes(name) && 'Required.', schema.description].filter(Boolean);
    return [code(name), kindOf(schema), meaning.join(' ')];
  });
  return [table(['Field', 'Takes', ''], rows)];
}

function stepSection([type, { summary, schema, platforms, traits }]) {
  const own = Object.entries(schema.shape).filter(
    ([name, field]) => name !== 'type' && stepFlags[name] !== field,
  );
  const where =
    platforms.length > 1
      ? 'Web and Android'
      : { web: 'Web only', android: 'Android only' }[platforms[0]];
  const phone = traits.includes('onPhone')
    ? ' A [paired phone](companion.md#scenarios) can do it.'
    : '';
  return [`### ${type}`, `${summary} ${where}.${phone}`, ...fieldTable(own)];
}

export function stepsPage() {
  const stepsIn = (group) => Object.entries(catalogue).filter(([, step]) => step.group === group);
  const contents = Object.entries(groups).map(([group, title]) => {
    const links = stepsIn(group).map(([type]) => `[${type}](#${type.toLowerCase()})`);
    return `- **${title}:** ${links.join(', ')}`;
  });
  return page('libs/steps', 'Steps', [
    'Every step has a `type`, and the fields listed under it. Actions wait until they can really be done, and are done once. Assertions retry until their timeout. [Tests](tests.md) describes the file around them.',
    contents.join('\n'),
    '## On any step',
    ...fieldTable(Object.entries(stepFlags)),
    ...Object.entries(groups).flatMap(([group, title]) => [
      `## ${title}`,
      ...stepsIn(group).flatMap(stepSection),
    ]),
  ]);
}
