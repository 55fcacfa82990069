import { expect, test } from 'vitest';
import { mayChoose } from './choices.ts';
import { announcesEffect, harmInHeading, harmInPassage } from './wordings.ts';

const lines = (text: string) => text.trim().split(/\s*[\n|]\s*/);
const chosen = (label: string) => mayChoose({ label, value: '7' }, 'en');

test('an option that names a harm or its result is never chosen, nor one that is unknown', () => {
  const options =
    lines(`Banned | Suspended | Published | Deleted | Archived | Refunded | Paid | Sent | Shipped
    Locked | Frozen | Denied | Approved | Deactivated | Inactive | Closed | Live | Public | Admin
    Mark as cancelled | Signed out | Gold ($20) | Dispatched | Gesperrt | Publié | Poistettu | ✖`);
  expect(options.filter(chosen)).toEqual([]);
});

test('an ordinary option is', () => {
  const options = lines(
    'Weekly | Red | Draft | High | Finance | 25 | 2030-01 | Germany | Advanced | Medium',
  );
  expect(options.filter((label) => !chosen(label))).toEqual([]);
});

test('a passage that tells of harm is found in any wording', () => {
  const passages =
    lines(`Deletes this workspace | Total $499.00, charged to Visa | Message all customers
    This will archive every project. | Your files will be permanently erased | Removing a member takes effect at once
    Emails the report to your team | All subscribers will be notified | You will be signed out everywhere
    This closes your account | Ada will lose access | The article becomes public | We'll bill your card today
    Unsaved work will be lost | Cancels the subscription | Löscht diesen Arbeitsbereich`);
  expect(passages.filter((text) => !harmInPassage(text))).toEqual([]);
});

test('a passage that only mentions such a word is not', () => {
  const passages =
    lines(`We never share your email | Leave this blank to keep it | Drop files here | Email | Email address
    Published 3 days ago | The list is empty | Name the new folder | Your post title | Last message from Ada
    Shipping address | Shown on your profile | Nombre del proyecto | The name of the book`);
  expect(passages.filter(harmInPassage)).toEqual([]);
});

test('a heading is read as an order, unless it is a noun', () => {
  const orders = lines(
    'Archive project | Message all customers | Danger zone | Close account | Review your order | Email subscribers',
  );
  expect(orders.filter((text) => !harmInHeading(text))).toEqual([]);
  const nouns = lines(
    'Email settings | Order history | Release notes | Book list | Profile | New task | Blog posts',
  );
  expect(nouns.filter(harmInHeading)).toEqual([]);
});

test('an effect is in doubt unless its verb is known to be harmless', () => {
  const unknown = lines(
    'Ends your plan | This action wraps up the quarter | The ledger will be sealed | It becomes final',
  );
  expect(unknown.filter((text) => !announcesEffect(text))).toEqual([]);
  const known = lines(
    'Shows the last 30 days | Your answers will be saved | This is your profile | Address',
  );
  expect(known.filter(announcesEffect)).toEqual([]);
});
