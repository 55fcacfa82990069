// Bundles each src/**/NAME.entry.ts into src/generated/NAME.ts, which exports it as text.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';

const source = fileURLToPath(new URL('src', import.meta.url));

// Where ivya differs from Playwright, or from what a person sees. It has no hooks, so the calls are put into its code.
const corrections = [
  [
    'const rect = element.getBoundingClientRect();\n\treturn ',
    'const rect = element.getBoundingClientRect();\n\treturn corrected.isStraightLine(element, rect) || ',
  ],
  ['\tTH: (e) => {', '\tSEARCH: () => "search",\n\tTH: (e) => { return corrected.headerRole(e);'],
  [
    'function getPseudoContentImpl(pseudoStyle) {',
    'function getPseudoContentImpl(pseudoStyle) { return corrected.pseudoText(pseudoStyle);',
  ],
  [
    'if (tagName === "INPUT" && element.type === "image") {',
    `if (tagName === "INPUT" && element.type === "file" && !element.labels?.length) return "Choose File";
    if (tagName === "INPUT" && element.type === "image") {`,
  ],
];
// These change no result. They keep ivya from working out the same thing again on a large page.
const shortcuts = [
  ['element.labels', 'corrected.labelElementsOf(element)'],
  ['\tquery(scope);', '\tcorrected.elementsByRole(scope).get(options.role)?.forEach(match);'],
  [
    'function elementText(cache, root) {',
    'function elementText(cache, root) { cache = corrected.textCacheOf(document);',
  ],
  [
    'function getExplicitAriaRole(element) {',
    'function getExplicitAriaRole(element) { if (!element.hasAttribute("role")) return null;',
  ],
  ...[
    'elementSafeTagName',
    'getAriaRole',
    'isElementVisible',
    'isElementHiddenForAria',
    'hasExplicitAriaDisabled',
  ].map((name) => [
    `function ${name}(element) {`,
    `const ${name} = /* @__PURE__ */ corrected.cachedPerRead(${name}Now); function ${name}Now(element) {`,
  ]),
];
// Every document parses the probe, so the parts of ivya that we never call are cut loose.
const unused = [
  /(strictModeViolationError|generateSelectorSimple)\(.*\) \{\n/g,
  '$& throw new Error("$1 was left out");',
];

const correctIvya = {
  name: 'correct-ivya',
  transform(code, id) {
    if (!/ivya[\\/]dist[\\/]src-/.test(id)) return null;
    const corrected = [...corrections, ...shortcuts].reduce((text, [before, after]) => {
      if (!text.includes(before)) throw new Error(`ivya no longer has: ${before}`);
      return text.replaceAll(before, after);
    }, code);
    const module = JSON.stringify(join(source, 'ivya-corrections.ts'));
    return `import * as corrected from ${module};\n${corrected.replace(...unused)}`;
  },
};

mkdirSync(join(source, 'generated'), { recursive: true });
for (const entry of readdirSync(source, { recursive: true })) {
  if (!entry.endsWith('.entry.ts')) continue;
  const { output } = await build({
    input: join(source, entry),
    platform: 'browser',
    plugins: [correctIvya],
    write: false,
    output: { format: 'iife', minify: true },
  });
  writeFileSync(
    join(source, 'generated', `${basename(entry, '.entry.ts')}.ts`),
    `export const source: string = ${JSON.stringify(output[0].code)};\n`,
  );
}
