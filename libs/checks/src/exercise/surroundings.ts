import type { Control } from '../page.ts';
import { because, harmInWrite, plain } from './harms.ts';
import {
  isVague,
  meansAgreeing,
  meansOnlyLooking,
  meansSaving,
  meansSigningIn,
} from './reading.ts';
import { announcesEffect, harmInHeading, harmInPassage, tellsOfHarmless } from './wordings.ts';

const warning = /can ?(no)?t be undone|can t be undone|irreversibl|permanently|are you sure/;
const price = /\p{Sc} ?\d|\d ?(\p{Sc}|euros?|dollars?|pounds?)|\b(USD|EUR|GBP|CHF|CAD|AUD|JPY)\b/u;

/** The words before a button such as "OK" are as good as its name, so they too must be known to be harmless. */
function doubtAboutVague({ passage, headings, form }: Control): string | undefined {
  const opening = passage.split('\n').slice(0, 3);
  const onlyConfirms = passage !== '' && !form?.fields.length;
  const isInDoubt =
    announcesEffect(passage) ||
    (onlyConfirms && !tellsOfHarmless(`${headings[0] ?? ''} ${passage}`));
  return (
    // Over such a button, a noun such as "Transfers" tells what it sends.
    because('Its heading', harmInWrite(headings.find(Boolean) ?? '')) ??
    because('The text around it', opening.map(harmInHeading).find(Boolean)) ??
    (isInDoubt ? "It agrees to something that isn't known to be harmless" : undefined)
  );
}

/** "Confirm", "Close" and even "Save" do whatever the words around them say. */
export function harmAround(control: Control): string | undefined {
  const { kind, name, headings, passage, nearby, form } = control;
  if (form?.isSearch && !isVague(name)) return undefined;
  if (kind === 'link' && !meansAgreeing(name)) return undefined;
  // "Refresh" under the heading "Deleted items" only shows them.
  if (meansOnlyLooking(name))
    return announcesEffect(passage)
      ? because('The text around it', harmInPassage(passage))
      : undefined;

  const said = isVague(name) ? `${passage}\n${nearby}` : passage;
  // Beside "Save" or "Add to cart", a price is only data.
  const hasPrice =
    (isVague(name) || !meansSaving(name)) && [said, ...headings].some((text) => price.test(text));
  const paying = hasPrice ? 'It stands by a price, so it could mean paying' : undefined;
  if (meansSigningIn(name) && form?.fields.some(({ type }) => type === 'password')) return paying;
  return (
    because('Its heading', headings.map(harmInHeading).find(Boolean)) ??
    because('The text around it', harmInPassage(said)) ??
    paying ??
    (warning.test(plain([said, ...headings].join(' '))) ? 'It confirms a warning' : undefined) ??
    (isVague(name) ? doubtAboutVague(control) : undefined)
  );
}
