export const code = (text) => `\`${text}\``;

export const table = (heads, rows) =>
  [heads, heads.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');

export const page = (source, title, blocks) =>
  `${[`<!-- Written by \`npm run reference\` from ${source}. Make changes there. -->`, `# ${title}`, ...blocks].join('\n\n')}\n`;

/** Stops the page from being written while something on it has no description. */
export function described(name, description) {
  if (!description) throw new Error(`${name} needs a description where it is defined`);
  return description;
}
