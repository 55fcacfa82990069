import { devices } from 'playwright-core';
import { z } from 'zod';
import { stepFlags } from '../libs/steps/src/fields.ts';
import { catalogue, testJsonSchema } from '../libs/steps/src/index.ts';
import { capabilitiesPage } from './capabilities-page.js';

const groups = {
  navigation: 'Navigation',
  action: 'Actions',
  data: 'Data',
  flow: 'Flow',
  assertion: 'Assertions',
  page: 'Page checks',
};

const code = (text) => `\`${text}\``;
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
    return `| ${code(name)} | ${kindOf(schema)} | ${meaning.join(' ')} |`;
  });
  return [['| Field | Takes | |', '| --- | --- | --- |', ...rows].join('\n')];
}

function stepSection([type, { summary, schema, platforms }]) {
  const own = Object.entries(schema.shape).filter(
    ([name, field]) => name !== 'type' && stepFlags[name] !== field,
  );
  const where =
    platforms.length > 1
      ? 'Web and Android'
      : { web: 'Web only', android: 'Android only' }[platforms[0]];
  return [`### ${type}`, `${summary} ${where}.`, ...fieldTable(own)];
}

function stepsPage() {
  const stepsIn = (group) => Object.entries(catalogue).filter(([, step]) => step.group === group);
  const contents = Object.entries(groups).map(([group, title]) => {
    const links = stepsIn(group).map(([type]) => `[${type}](#${type.toLowerCase()})`);
    return `- **${title}:** ${links.join(', ')}`;
  });
  return [
    '<!-- Written by `npm run reference` from libs/steps. Make changes there. -->',
    '# Steps',
    'Every step has a `type`, and the fields listed under it. Actions wait until they can really be done, and are done once. Assertions retry until their timeout. [Tests](tests.md) describes the file around them.',
    contents.join('\n'),
    '## On any step',
    ...fieldTable(Object.entries(stepFlags)),
    ...Object.entries(groups).flatMap(([group, title]) => [
      `## ${title}`,
      ...stepsIn(group).flatMap(stepSection),
    ]),
  ].join('\n\n');
}

/** The test format is also read in the studio, which can't load Playwright. */
function deviceViewports() {
  return Object.fromEntries(
    Object.entries(devices).map(([name, { viewport }]) => [
      name,
      `${viewport.width}x${viewport.height}`,
    ]),
  );
}

/** The text of each generated file, by its path. */
export function referenceFiles() {
  return {
    'schema/test.schema.json': `${JSON.stringify(testJsonSchema(), undefined, 2)}\n`,
    'libs/steps/src/devices.json': `${JSON.stringify(deviceViewports(), undefined, 2)}\n`,
    'docs/capabilities.md': `${capabilitiesPage()}\n`,
    'docs/steps.md': `${stepsPage()}\n`,
  };
}
