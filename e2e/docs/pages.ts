import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { checkout } from '../support/cli.ts';

export const read = (path: string) => readFileSync(join(checkout, path), 'utf8');

const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replaceAll(/[^\w -]/g, '')
    .replaceAll(' ', '-');

function readPage(path: string) {
  const text = read(path);
  const tokens = new MarkdownIt().parse(text, {});
  const inline = tokens.flatMap(({ children }) => children ?? []);
  return {
    path,
    text,
    /** `marks` are the words after a block's language, such as `run`. */
    blocks: tokens
      .filter(({ type }) => type === 'fence')
      .map(({ info, content }) => {
        const [language, ...marks] = info.split(' ');
        return { language, marks, content };
      }),
    spans: inline.filter(({ type }) => type === 'code_inline').map(({ content }) => content),
    links: inline.flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []),
    anchors: tokens
      .filter((_token, index) => tokens[index - 1]?.type === 'heading_open')
      .map(({ content }) => anchorOf(content)),
  };
}

export const pages = ['.', 'docs', 'e2e/hard-pages']
  .flatMap((folder) => readdirSync(join(checkout, folder)).map((name) => join(folder, name)))
  .filter((path) => path.endsWith('.md'))
  .map(readPage);
export type Page = (typeof pages)[number];
