import { InvalidArgumentError } from 'commander';

export function pairs(text: string, earlier: [string, string][] = []): [string, string][] {
  const split = text.indexOf('=');
  if (split < 1) throw new InvalidArgumentError('Write it as NAME=VALUE.');
  return [...earlier, [text.slice(0, split), text.slice(split + 1)]];
}
