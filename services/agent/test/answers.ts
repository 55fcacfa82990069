import sharp from 'sharp';
import type { Answer, Turn } from './model-server.ts';

export const call = (name: string, input: object = {}): Answer => ({ calls: [[name, input]] });
export const finish = (verdict = 'passed') => call('finish', { verdict, reason: 'That is all' });

export const click = (name: string, role = 'button') => ({ type: 'click', target: { role, name } });
export const fill = (label: string, value: string) => ({ type: 'fill', target: { label }, value });
export const says = (css: string, value: string) => ({
  type: 'assertText',
  target: { css },
  value,
});

/** One reply with several steps, each after the number of its item. */
export const acts = (...steps: [item: number, step: object][]): Answer => ({
  calls: steps.map(([item, step]) => ['act', { item, ...step }]),
});

/** The ref of the latest line that a tool has shown with these words. */
export function refIn({ messages }, words: string) {
  const lines = messages
    .filter(({ role }) => role === 'tool')
    .flatMap(({ content }) => content.split('\n'));
  const ref = /\be\d+\b/.exec(lines.findLast((line) => line.includes(words)) ?? '')?.[0];
  if (!ref) throw new Error(`No line has ${words} in:\n${lines.join('\n')}`);
  return { ref };
}

/** Gives an answer, if the last thing that the model was told is as expected. */
export const after =
  (told: string, answer: Answer): Turn =>
  ({ messages }) => {
    const { content } = messages.at(-1);
    if (!content.includes(told))
      throw new Error(`Expected to be told "${told}", and not: ${content}`);
    return answer;
  };

export const imageIn = ({ messages }) =>
  Buffer.from(messages.at(-1).content[1].image_url.url.split(',')[1], 'base64');

export async function readColours(request) {
  const pixels = await sharp(imageIn(request)).removeAlpha().raw().toBuffer();
  const names = { 100: 'red', 10: 'green', 1: 'blue', 110: 'yellow', 0: 'black', 111: 'white' };
  const nameOf = (pixel: Buffer) => names[Number([...pixel].map(Math.sign).join(''))];
  return { text: `${nameOf(pixels.subarray(0, 3))}, ${nameOf(pixels.subarray(-3))}.` };
}

export const finding = {
  severity: 'medium',
  title: 'Cramped labels',
  detail: 'They touch the fields.',
};
export const review = {
  text: JSON.stringify({ score: 62, summary: 'Usable.', findings: [finding] }),
};
