import { serveSite } from '@matinee/testing/site';
import { expect } from 'vitest';
import type { Browsers } from '../src/index.ts';
import { goto, runSteps } from './in-process.ts';

/** Engines measure SVG differently, so each one with layout is given these drawings. */
export async function expectSvgVisibility(browsers: Browsers, engine: string) {
  const line = (more: string) => `<line x1="10" x2="90" y1="50" y2="50" stroke="red" ${more} />`;
  const cut = (kind: string, id: string, shape: string, more = '') =>
    `<${kind} id="${id}" ${more}>${shape}</${kind}><g ${kind === 'mask' ? 'mask' : 'clip-path'}="url(#${id})" transform="translate(2 2)"><rect id="it" x="40" y="40" width="20" height="20" /></g>`;
  const frame = 'M0 0H100V100H0Z M30 30H75V75H30Z';
  const withHole = (more: string) =>
    `<rect width="100" height="100" fill="white" /><circle cx="50" cy="50" ${more} />`;
  const seen = [
    cut('clipPath', 'filled', `<path d="${frame}" />`),
    cut('clipPath', 'corner', '<polygon points="0,0 90,0 0,90" />'),
    cut('mask', 'small-hole', withHole('r="8"')),
    cut('mask', 'dimmed', withHole('r="30" opacity=".5"')),
    cut('clipPath', 'over', '<rect width="5" height="5" transform="translate(45 45)" />'),
    cut('clipPath', 'half', '<rect width=".5" height="1" />', 'clipPathUnits="objectBoundingBox"'),
    cut('mask', 'light', '<rect width="50" height="50" fill="white" />'),
    line('id="it" stroke-dasharray="4 2"'),
    line('id="it" stroke-dasharray="80" stroke-dashoffset="40"'),
    '<line id="it" x2="90" y1="100" y2="100" stroke="red" stroke-width="4" />',
    '<polygon id="it" points="10,50 50,50 90,50" stroke="red" />',
    `<defs>${line('id="original"')}</defs><use id="it" href="#original" />`,
    '<rect id="it" x="90" width="50" height="50" fill="url(#shade)" />',
    '<g id="it"><rect width="50" height="50" fill="none" /><text y="20">Row</text></g>',
    '<text y="20"><a id="it" href="/">Row</a></text>',
  ];
  const unseen = [
    cut('clipPath', 'frame', `<path d="${frame}" clip-rule="evenodd" />`),
    cut('clipPath', 'small-corner', '<polygon points="0,0 70,0 0,70" />'),
    cut('mask', 'hole', withHole('r="30"')),
    cut('clipPath', 'beside', '<rect width="5" height="5" />'),
    cut('clipPath', 'shut', '<rect x="45" width="0" height="100" />'),
    cut('mask', 'dark', '<rect width="100" height="100" />'),
    line('id="it" stroke-dasharray="80" stroke-dashoffset="80"'),
    line('id="it" pathLength="1" stroke-dasharray="1" stroke-dashoffset="1"'),
    line('id="it" style="stroke: transparent"'),
    line('id="it" stroke-opacity="0"'),
    line('id="it" style="stroke: url(#missing)"'),
    line('id="it" style="stroke: url(#shade)"'),
    line('id="it" transform="translate(0 100)"'),
    `<g id="it">${line('opacity="0"')}</g>`,
    `<g id="it">${line('style="stroke: transparent"')}<g display="none">${line('')}</g></g>`,
    '<path id="it" d="M 10 10 L 90 90" stroke="red" style="transform: scaleY(0)" />',
    '<line id="it" x2="90" y2="90" stroke="transparent" />',
    '<rect id="it" x="200" width="50" height="50" />',
    '<rect id="it" width="50" height="50" fill="none" />',
  ];
  const drawings = [...seen, ...unseen].map(
    (shape, at) => `<svg width="100" height="100">${shape.replace('"it"', `"s${at}"`)}</svg>`,
  );
  using gallery = await serveSite({
    '/': `<!doctype html>${drawings.join('')}<svg onclick="this.remove()">
      <linearGradient id="shade"><stop stop-color="red" /></linearGradient>
      <rect id="hit" width="50" height="50" fill="transparent" />
    </svg>`,
  });
  const steps = [
    goto(gallery.url),
    ...drawings.map((_, at) => ({
      type: at < seen.length ? 'assertVisible' : 'assertHidden',
      target: { css: `#s${at}` },
    })),
    { type: 'click', target: { css: '#hit' } },
    { type: 'assertCount', target: { css: '#hit' }, count: 0 },
  ];
  const { resultData } = await runSteps(browsers, engine, steps);
  expect(resultData.extras.steps.filter(({ status }) => status !== 'passed')).toEqual([]);
}
