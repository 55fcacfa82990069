import MarkdownIt from 'markdown-it';
import type { ReactElement } from 'react';
import classes from './agent.module.css';

// A page can tell a model what to write. So HTML stays text, nothing is fetched, and an address shows as it is.
const markdown = new MarkdownIt({ html: false, breaks: true }).disable([
  'image',
  'link',
  'autolink',
  'reference',
]);
// Their alignment would be a style attribute, which the page's policy refuses.
markdown.renderer.rules.th_open = () => '<th>';
markdown.renderer.rules.td_open = () => '<td>';

/** What a model says, with its Markdown set. */
export function ModelMarkdown({ text }: { text: string }): ReactElement {
  return (
    <div className={classes.prose} dangerouslySetInnerHTML={{ __html: markdown.render(text) }} />
  );
}
