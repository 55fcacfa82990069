import { regularExpressionIn } from '../../steps/src/fields.ts';

/** Whether an address fits a glob, a path or a `/regular expression/`. */
export function fitsPattern(pattern: string, url: string): boolean {
  const expression = regularExpressionIn(pattern);
  if (expression) return new RegExp(expression.source, expression.flags).test(url);
  const source = pattern
    .replace(/^\//, '*://*/')
    .replaceAll(/\\.|\{[^{}]*\}|\/\*\*\/|\*+|\W/g, ofGlob);
  return new RegExp(`^${source}$`).test(url);
}

function ofGlob(part: string): string {
  if (part === '/**/') return '/(.*/)?';
  if (part.startsWith('*')) return part === '*' ? '[^/]*' : '.*';
  if (part.length > 1 && part.startsWith('{')) {
    const choices = part.slice(1, -1).split(',');
    return `(${choices.map((choice) => choice.replaceAll(/\*+|\W/g, ofGlob)).join('|')})`;
  }
  return part.slice(-1).replace(/\W/, '\\$&');
}
