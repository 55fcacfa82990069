import { messageOf } from '@matinee/basics';
import { invalidInput } from '@matinee/steps';
import { parseTestsText, refuseCodeFence } from '@matinee/steps/text';
import { type Imported } from './draft.ts';
import { importPlaywright } from './playwright/index.ts';
import { importRecording } from './recorder/index.ts';
import { importProject } from './selenium/index.ts';

export type { Imported, LeftOut } from './draft.ts';

const maxLength = 10_000_000;

const ownTests = (text: string): Imported[] =>
  parseTestsText(text).map(({ test }) => ({ test, leftOut: [] }));

function fromJson(text: string): Imported[] {
  let value: object;
  try {
    value = Object(JSON.parse(text)) as object;
  } catch (error) {
    throw invalidInput(`this is not valid JSON: ${messageOf(error).replaceAll(/\s+/g, ' ')}`);
  }
  if ('tests' in value) return importProject(value);
  if ('name' in value && !('title' in value)) return ownTests(text);
  if ('steps' in value) return [importRecording(value)];
  throw invalidInput('this is not a Chrome Recorder recording, a Selenium IDE project or a test');
}

/** The tests in a file, each with what could not be carried over. Throws InvalidInput. */
export function importTests(saved: string, fileName: string): Imported[] {
  if (saved.length > maxLength) throw invalidInput('a file to import can be at most 10 MB');
  const text = saved.replace(/^\uFEFF/, '');
  if (text.trim() === '') throw invalidInput('this file is empty');
  refuseCodeFence(text.trimStart().slice(0, 3));
  if (/\.ya?ml$/i.test(fileName)) return ownTests(text);
  if (/\.(json|side)$/i.test(fileName) || /^\s*[{[]/.test(text)) return fromJson(text);
  const isCode = /\.[cm]?[jt]sx?$/i.test(fileName) || /^(import|const) .*playwright/m.test(text);
  return isCode ? importPlaywright(text) : ownTests(text);
}
