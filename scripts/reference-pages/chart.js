import { readFileSync } from 'node:fs';
import { isMap, parseDocument, stringify } from 'yaml';
import { code, described, page, table } from './markdown.js';

const source = 'charts/matinee/values.yaml';

/** A key with a comment is a value, unless the keys under it have comments too. */
function rowsIn(map, path = []) {
  return map.items.flatMap(({ key, value }, index) => {
    const name = [...path, key.value].join('.');
    // The parser gives the comment on a map's first key to the map.
    const comment = (key.commentBefore ?? (index === 0 ? map.commentBefore : '') ?? '').trim();
    const text = comment.replaceAll(/\s+/g, ' ').replaceAll('MATINEE_*', code('MATINEE_*'));
    if (isMap(value) && (value.commentBefore || value.items.some((item) => item.key.commentBefore)))
      return [...(text ? [[code(name), '', text]] : []), ...rowsIn(value, [name])];
    const shown = stringify(value.toJSON(), { collectionStyle: 'flow', lineWidth: 0 }).trim();
    return [[code(name), code(shown), described(name, text)]];
  });
}

export const chartPage = () =>
  page(source, 'Chart values', [
    'Every value of the Helm chart. An unknown or wrong one stops the install. [Kubernetes](kubernetes.md) says how to use the chart.',
    table(['Value', 'Default', ''], rowsIn(parseDocument(readFileSync(source, 'utf8')).contents)),
  ]);
