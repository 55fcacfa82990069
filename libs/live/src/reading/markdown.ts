import TurndownService from 'turndown';

const converter = new TurndownService({
  headingStyle: 'atx',
  codeBlockStyle: 'fenced',
  bulletListMarker: '-',
})
  .addRule('cell', {
    filter: ['th', 'td'],
    replacement: (content) =>
      ` ${content
        .trim()
        .replaceAll('|', '\\|')
        .replaceAll(/(?<!\s)\s*\n\s*/g, ' ')} |`,
  })
  .addRule('row', { filter: 'tr', replacement: (content) => `|${content}\n` })
  .addRule('table', {
    filter: 'table',
    replacement(content) {
      const [heading = '', ...rows] = content.split('\n').filter(Boolean);
      const rule = `|${' --- |'.repeat(Math.max(1, heading.split(/(?<!\\)\|/).length - 2))}`;
      return `\n\n${[heading, rule, ...rows].join('\n')}\n\n`;
    },
  });

export const markdownOf = (html: string): string => converter.turndown(html);
