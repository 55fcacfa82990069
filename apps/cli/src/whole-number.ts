import { InvalidArgumentError } from 'commander';

/** A parser for a command's option. */
export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) < min || Number(text) > max)
      throw new InvalidArgumentError(`Give a number from ${min} to ${max}.`);
    return Number(text);
  };
}
