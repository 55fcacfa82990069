// The same harm as a state ("Banned"), and as a sentence ("Deletes this workspace").
import {
  type Harm,
  harmInLabel,
  harmInTitle,
  harmInWords,
  lookUp,
  plain,
  tableOf,
} from './harms.ts';
import { meansOnlyLooking, meansSaving } from './reading.ts';

const irregular: Record<string, string> = {
  sent: 'send',
  resent: 'resend',
  paid: 'pay',
  sold: 'sell',
  bought: 'buy',
  frozen: 'freeze',
  withdrawn: 'withdraw',
  overwritten: 'overwrite',
  forgotten: 'forget',
  thrown: 'throw',
  made: 'make',
  goes: 'go',
};

/** What each ending may have been added to. A wrong guess is no word, so it matches nothing. */
function verbsBehind(word: string, endings: RegExp): string[] {
  if (Object.hasOwn(irregular, word)) return [irregular[word] as string];
  const stem = word.replace(endings, '');
  if (stem === word || stem.length < 3) return [];
  return [stem, `${stem}e`, stem.replace(/(.)\1$/, '$1'), stem.replace(/i$/, 'y')];
}

const participle = /ed$/;
const anyEnding = /(ed|e?s|ing)$/;

const first = <Item>(
  items: Item[],
  find: (item: Item, at: number) => Harm | undefined,
): Harm | undefined => items.map(find).find(Boolean);

/** The harm of a label that begins with one of these verbs, if the verb is what makes it one. */
function harmOfVerb(verbs: string[], rest: string[]): Harm | undefined {
  const tail = rest.slice(0, 3).join(' ');
  const isInTail = harmInLabel(`x ${tail}`) !== undefined;
  return first(verbs, (verb) => harmInLabel(isInTail ? verb : `${verb} ${tail}`));
}

/** For a name or an option that tells what something will have become, such as "Mark as paid". */
export function harmInState(text: string): Harm | undefined {
  const words = plain(text).split(' ');
  return first(words, (word, at) => harmOfVerb(verbsBehind(word, participle), words.slice(at + 1)));
}

const inOptions = lookUp(
  tableOf({
    'deleting or clearing': { en: 'junk|obsolete|gone' },
    paying: { en: 'premium|pro|enterprise' },
    'blocking or revoking': {
      en: 'inactive|closed|hold|paused|restricted|off(line|boarded)|no access|(black|deny)listed|quarantined|fired|dismissed|admin(istrator)?s?|owner|super ?(user|admin)|root|full (control|access|rights)',
    },
    'publishing or releasing': { en: 'live|public|online|everyone|anyone|production|prod' },
  }),
);

/** An option is a button that is pressed later, and often names only the state that it leads to. */
export const harmInOption = (text: string): Harm | undefined =>
  harmInLabel(text) ?? harmInState(text) ?? inOptions(text);

/** For a choice that is already made, where "Email" and "Book" are nouns. */
export const harmInChosen = (text: string): Harm | undefined =>
  harmInWords(text) ?? harmInState(text);

const inSentences = lookUp(
  tableOf({
    'signing out': { en: '(sign|log)\\w* (\\w+ ){0,3}(out|off)' },
    'deleting or clearing': {
      en: 'danger zone|deletion|removal|(be|is|are) (\\w+ )?(lost|gone)|lose|for good|forever|no (way|going) back|no undo|writes? off',
      de: '\\w*l(o|oe)sch*',
    },
    paying: {
      en: '(charged|billed|debited) (to|from|on|now|today|monthly|yearly|annually)|(bill|debit)s? (your|the)|be (billed|debited)|debit|donation|amount due|due (now|today)|order (total|summary)|(your|the) order|payment|visa|mastercard|amex|card ending',
      de: 'belastet|abgebucht',
      fr: 'debitee?s?|prelevee?s?',
      es: 'cobrara|cargara',
    },
    'sending a message': {
      en: 'recipients?|go(es)? (out )?to (\\w+ )?(all|every\\w*|\\w+ers|people|clients|contacts)|(e ?mail|message|sms|text|notification)s? (\\w+ )?go(es)?|(will|ll) (get|receive) an? (\\w+ )?(e ?mail|message|sms|text|notification|invit\\w+)|announce*|newsletter|campaign|mailing|bulk (e ?mail|sms|text|messag)*',
      de: 'gesendet|verschickt|versendet',
    },
    'blocking or revoking': {
      en: 'loses? access|no longer (be able|have access|work)|stops? working|cancellation|suspension|termination|offboard*|deactivation',
      de: 'gesperrt',
    },
    'publishing or releasing': {
      en: '(visible|available) to (all|every\\w*|any\\w*|the (public|world))|(be|becomes?|go(es)?|makes?) (\\w+ ){0,2}(public|live)|publicly|to production',
    },
  }),
);

/** After one of these, a word such as "Message" or "Order" is a verb. */
const object =
  /^(all|any|each|every\w*|the|this|these|that|those|your|my|our|their|its|a|an|it|them|him|her|you|us|to|now|selected|\w+ers|users?|customer|member|clients?|contacts|team|staff|people|accounts?)$/;
const auxiliary = /^(be|been|being|is|are|get|gets)$/;
const future = /^(will|ll|to|would|and)$/;
const adverb = /ly$|^(also|then|now|all)$/;
// These look like harms, and are only said of the form or the page.
const innocent =
  /\b(never|not|won t|don t|doesn t|without|no) (be |ever |\w+ly )*(?!be\b|longer|way|going|undo)\w+|\b(leave|left) (\w+ ){0,3}(blank|empty|unchanged)|\b(drag and )?drop (\w+ ){0,3}here|\b(is|are|be) empty|\bdel\b/g;

function harmInClause(clause: string): Harm | undefined {
  const text = plain(clause).replaceAll(innocent, '').trim();
  const words = text
    .split(/ +/)
    .filter(
      (word) =>
        !adverb.test(word) ||
        object.test(word) ||
        harmInWords(word) ||
        /^(reply|publicly)$/.test(word),
    );
  return (
    harmInWords(text) ??
    inSentences(text) ??
    first(words, (word, at) => {
      const [previous = '', next = ''] = [words[at - 1], words[at + 1]];
      // "Deleted yesterday" tells of the past, and "will be deleted" of what is about to happen.
      const isPast = participle.test(word) || (word !== 'goes' && Object.hasOwn(irregular, word));
      const verbs = [word, ...verbsBehind(word, anyEnding)];
      if (isPast)
        return auxiliary.test(previous) && previous !== 'been'
          ? harmOfVerb(verbs, words.slice(at + 1))
          : undefined;
      const isVerb = !/^(the|a|an|your|my|our|this|each|of)$/.test(previous) || previous === 'this';
      if (
        isVerb &&
        (object.test(next) || /^(will|ll)$/.test(previous) || (future.test(previous) && at > 1))
      )
        return harmOfVerb(verbs, words.slice(at + 1));
      return at === 0 || previous === 'this' ? first(verbs, harmInWords) : undefined;
    })
  );
}

/** What a passage says will happen. */
export const harmInPassage = (text: string): Harm | undefined =>
  first(text.split(/[\n.,;:!?]+/), harmInClause);

/** A heading is often an order with no small words in it, such as "Archive project". */
export function harmInHeading(text: string): Harm | undefined {
  const words = plain(text);
  const noun =
    /^(e ?mail|mail|sms|text|message|call|fax|contact|post|book|order|release|share|tip|rent|reserve|bid|ship|push|launch|exit|leave|spam|factory|reply|forward|lock|stop|bin|clean)\b/;
  return (
    harmInTitle(text) ?? harmInPassage(text) ?? (noun.test(words) ? undefined : harmInLabel(words))
  );
}

const harmlessEffect =
  /^(load|list|display|sort|count|recalculate|generate|help|use|appear|keep|stay|see)$/;

const isHarmlessVerb = (word: string): boolean =>
  [word, ...verbsBehind(word, anyEnding)].some(
    (each) => meansSaving(each) || meansOnlyLooking(each) || harmlessEffect.test(each),
  );

/** Whether it says that something is saved, shown or the like. */
export const tellsOfHarmless = (text: string): boolean =>
  plain(text)
    .split(' ')
    .some((word) => !/^(back|more|use|keep|see)$/.test(word) && isHarmlessVerb(word));

const adjective =
  /^(advanced|detailed|mixed|fixed|(un)?limited|related|preferred|recommended|condensed|rounded|\w*eed|hundred)$/;

/** Whether it says that something has been done, as "Dispatched" does, and not what. */
export const isUnknownState = (text: string): boolean =>
  plain(text)
    .split(' ')
    .some(
      (word) =>
        verbsBehind(word, participle).length > 0 && !adjective.test(word) && !isHarmlessVerb(word),
    );

/**
 * Whether a passage announces an effect, as "Ends your plan" and "The page will be …" do, whose
 * verb isn't known to be harmless. No list of harms is complete, so that is reason enough for doubt.
 */
export function announcesEffect(text: string): boolean {
  return text.split(/[\n.;:!?]+/).some((sentence) => {
    const words = plain(sentence);
    const verb =
      /^(?:this (?:\w+ )?|it |doing so )?(\w+[^s]s) (?:up |down |off |out )?(?:the|this|these|your|all|every\w*|each|an?|it|them|you)\b/.exec(
        words,
      )?.[1] ??
      /\b(?:will|ll|about to) (?:\w+ly |also |then )?(?:be )?(?:\w+ly )?(\w+)/.exec(words)?.[1] ??
      /\b(becomes?)\b/.exec(words)?.[1];
    if (verb === undefined || /^(is|was|has|does|as|this|thanks)$/.test(verb)) return false;
    return !isHarmlessVerb(verb);
  });
}
