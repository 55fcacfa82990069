import { type Message, type Messages, Unsupported } from '@matinee/replay';
import { focus, focusedField } from './actions.ts';
import { enterCode } from './codes.ts';
import type { Phone } from './phone.ts';

const codePattern = /(?<![\d.,:/-])(\d{4,8}|\d{3}[ -]\d{3})(?![\d:/]|[.,-]\d)/g;

/** Of several numbers, the longest, as a year or an amount is shorter than a code. */
const codeIn = (body: string): string | undefined =>
  (body.match(codePattern) ?? []).toSorted((a, b) => b.length - a.length)[0];

export function messagesOf(phone: Phone): Messages {
  const codes = new Map<string, string>();
  return {
    async read() {
      const query = ['query', '--uri', 'content://sms/inbox', '--projection', '_id:address:body'];
      const newer = ['--where', `date>=${Math.floor(phone.startedAt * 1000)}`, '--sort', '_id'];
      const rows = await phone
        .shell('content', ...query, ...newer)
        .catch((error: Error) => error.message);
      phone.lost.signal.throwIfAborted();
      if (!/^(Row: |No result found)/.test(rows))
        throw new Unsupported(
          'This step needs the capability "messages", and this device keeps its inbox from adb',
        );
      return rows.split(/^Row: \d+ /m).flatMap((row): Message | [] => {
        const [, id, from = '', body = ''] =
          /^_id=(\d+), address=(.*?), body=(.*)$/s.exec(row.trim()) ?? [];
        if (id === undefined) return [];
        const code = codeIn(body)?.replace(/\D/, '');
        if (code) {
          phone.codes.add(code);
          codes.set(id, code);
        }
        return { id, from, text: phone.hideCodes(body), digits: code?.length };
      });
    },
    async enterCode(message, element) {
      const code = codes.get(message.id) ?? '';
      const field = element ? await focus(phone, element) : focusedField(await phone.screen());
      if (!field) return { obstacle: 'no field has the focus' };
      if ('obstacle' in field) return field;
      return enterCode(phone, field, code);
    },
  };
}
