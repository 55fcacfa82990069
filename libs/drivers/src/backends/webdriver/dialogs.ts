import { dialogMark, type MarkedDialog } from '@matinee/probe';
import type { Dialog } from '@matinee/replay';
import { ignore } from '../../base/errors.ts';
import { hasCode, type WebDriverClient } from './client.ts';

export type Answered = { dialog: string; accept: boolean; text: string };

/** One that came before the agent did can only be told from a prompt, and may need an answer. */
async function describe(client: WebDriverClient, text: string): Promise<MarkedDialog> {
  if (text.startsWith(dialogMark)) return JSON.parse(text.slice(dialogMark.length)) as MarkedDialog;
  const takesText = await client.post('/alert/text', { text: '' }).then(() => true, ignore);
  return { kind: takesText ? 'prompt' : 'confirm', message: text, defaultText: '', origin: 'null' };
}

/** Has the current tab's dialog answered, if it has one. */
export async function settleDialog(
  client: WebDriverClient,
  ask: (dialog: Dialog) => void,
): Promise<Answered | undefined> {
  const shown = await client.get<string | null>('/alert/text').catch((error: unknown) => {
    if (!hasCode(error, 'no such alert')) throw error;
  });
  if (shown === undefined) return undefined;
  const dialog = await describe(client, shown ?? '');
  const { accept, text = dialog.defaultText } = await new Promise<Parameters<Dialog['answer']>[0]>(
    (resolve) => ask({ ...dialog, answer: (answer) => Promise.resolve(resolve(answer)) }),
  );
  if (accept && dialog.kind === 'prompt') await client.post('/alert/text', { text });
  await client.post(accept ? '/alert/accept' : '/alert/dismiss');
  return { dialog: dialog.kind, accept, text };
}
