// The words for what `exercise` never does. Each is a pattern over `plain` text, in which `*` ends a stem.

const harms = {
  'signing out': {
    en: 'log ?(me )?(out|off)*|sign ?(me )?(out|off)*|end (\\w+ )?(session|meeting|call)s?|exit|quit|leave|disconnect|switch (user|account)',
    de: 'abmeld*|abmelden|ausloggen|verlassen|beenden|trennen',
    fr: 'deconne*|quitter',
    es: 'cerrar (la )?sesion|salir|desconect*',
    pt: 'sair|(terminar|encerrar) (a )?sessao',
    it: 'esci|uscire|disconnett*',
    nl: 'uitloggen|afmelden|verlaten',
    pl: 'wyloguj*|opusc',
    ru: 'выити|выход*|покинуть',
    ja: 'ログアウト|サインアウト|退会|退出',
    zh: '登出|注销|註銷|退出',
    ko: '로그아웃|탈퇴',
  },
  'deleting or clearing': {
    en: 'delet*|del|rm|remov*|erase*|destroy*|discard*|trash*|bin|purge*|wipe*|clear|reset|drop|truncate|flush|prune|clean|cleanup|empty|archived?|forget|shred|nuke|kill|rid|throw (\\w+ )?(away|out)|dispose|scrap|expunge|obliterate|annihilate|overwrite|replace|revert|restore|roll ?back|undo|uninstall|unlink|detach|void|abandon|abort|start over|burn|zap|decommission|tear ?down|anonymi[sz]e|retire|format (disk|drive)|evict|unpair|factory|dismiss all|spam|permanently|forever|irreversibl*',
    de: '\\w*l(o|oe)sch(en|e|ung)|entfern*|\\w*leeren|verwerfen|zuruck ?setzen|papierkorb|vernicht*|archivier*|uberschreib*',
    fr: 'supprim*|suppression|effac*|vider|retirer|enlever|detrui*|reinitialis*|corbeille|archiver',
    es: 'elimin*|borra*|quitar|vaciar|limpiar|descart*|restablec*|papelera|destrui*|archivar',
    pt: 'exclui*|apag*|limpar|esvaziar|redefinir|lixeira|arquivar',
    it: 'cancella*|rimuov*|svuota*|ripristin*|azzera*|cestino|archivia*',
    nl: 'verwijder*|wis|wissen|leegmaken|legen|prullenbak|archiveren',
    pl: 'usun*|\\w*kasuj|wyczysc|oproznij|z?resetuj',
    ru: 'удал*|стер*|очист*|сброс*|убрать|уничтож*|архив*',
    ja: '削除|消去|クリア|リセット|破棄|初期化|ゴミ箱',
    zh: '删除|刪除|清空|清除|移除|重置|销毁',
    ko: '삭제|제거|지우기|초기화|비우기',
  },
  paying: {
    en: 'pay|pay(now|pal|out)|buy*|purchase|check ?out|charge|donate|refund|withdraw|transfer|deposit|top ?up|upgrade|downgrade|renew|subscribe|sell|bid|settle|redeem|(^|and )(book|tip|rent)|reserve|pre ?order|reorder|(place|confirm|submit|complete|finish|finali[sz]e|make|process|authori[sz]e|capture) (\\w+ )?(order|payment|booking|reservation|transaction)s?|^order|start (\\w+ )?(subscription|trial)|to (payment|billing)|(run|process) payroll|issue (\\w+ )?(credit|invoice)|^wire|write off|get (it now|pro|premium)',
    de: '(be)?zahlen|zahlungspflichtig|kostenpflichtig|kauf*|bestell*|kasse|uberweis*|spenden|buchen|abonnier*',
    fr: 'payer|paiement|achet*|commander|commande|regler|rembours*|virement|reserver|abonner',
    es: 'paga*|pago|compra*|pedido|cobrar|reembols*|transferir|donar|reservar|suscrib*',
    pt: 'assinar|doar|encomend*',
    it: 'acquist*|ordina|ordine|rimbors*|bonifico|prenota*|abbona*',
    nl: 'beta(al|len)*|ko(op|pen)|bestel|afrekenen|overmaken',
    pl: '(za|o)p[lł]ac*|płac*|kup|kupuje|zamow*|zamawiam|przelew*',
    ru: '(о|за)плат*|куп*|заказ*|перевести|подписаться',
    ja: '支払|購入|注文|決済|送金|課金|予約',
    zh: '支付|付款|购买|購買|下单|订单|结算|結帳|转账|充值|退款',
    ko: '결제|구매|주문|송금|환불',
  },
  'sending a message': {
    en: '(re)?send*|(re)?invite|notify|remind|broadcast|reply|forward|share|tweet|^(e ?mail|mail|sms|text|message|call|fax|contact(?! (details|info)))(?! address)|forgot',
    de: '\\w*senden|\\w*schicken|einladen|benachrichtig*|teilen',
    fr: '(r)?envo(y|i)*|inviter|partager',
    es: '(re)?envia*|mandar|invitar|compartir',
    pt: 'convidar|compartilhar|partilhar',
    it: 'invia*|invita|spedisci|condividi',
    nl: '(ver)?stu(ur|ren)|(ver)?zend(en)?|uitnodigen|delen',
    pl: 'wyslij|zapros|udostepnij',
    ru: 'отправ*|посла*|разосла*|пригласи*|поделит*',
    ja: '送信|送る|招待|共有',
    zh: '发送|發送|傳送|邀请|邀請|分享',
    ko: '전송|보내기|발송|초대|공유',
  },
  'blocking or revoking': {
    en: 'block|ban|revok*|suspend|deactivat*|disable|terminat*|cancel|cancell?ed|unsubscribe|unfollow|unfriend|unassign|unenroll?|mute|give up|relinquish|resign|(make|grant) (\\w+ )?(admin|owner)|kick|lock|freeze|deny|reject|decline|expire|invalidate|regenerate|rotate|demote|opt out|turn off|power off|shut ?down|restart|reboot|stop|close (\\w+ )?(account|workspace|shop|store|ticket|issue|case|position)|(change|update|set) (\\w+ )?password',
    de: '\\w*sperren|blockier*|widerruf*|deaktivier*|kundig*|stornier*|entziehen|ablehnen|abbrechen',
    fr: 'bloque*|bannir|revoq*|desactiv*|resili*|annuler|suspendre|desabonn*|desinscri*|refuser',
    es: 'revoca*|cancelar|anular|baja|suspender|rechazar|cerrar (\\w+ )?cuenta',
    pt: 'revog*|desativ*|banir|encerrar|rejeitar',
    it: 'blocca*|disattiv*|annulla*|sospend*|disdici|rifiuta*',
    nl: 'blokke*|intrekken|deactiveren|opzeggen|annuleren|weigeren',
    pl: 'zablokuj|cofnij|dezaktywuj|anuluj|odrzuc',
    ru: '(за)?блокир*|отозв*|отключ*|деактив*|отмен*|отпис*|отклон*|забан*',
    ja: 'ブロック|無効|解約|取り?消|停止|キャンセル|解除',
    zh: '封禁|屏蔽|拉黑|禁用|停用|撤销|撤銷|取消',
    ko: '차단|해지|취소|비활성|정지',
  },
  'publishing or releasing': {
    en: '(un|re)?publish|release|(re)?deploy|go live|make (\\w+ )?(public|live)|launch|ship|roll ?out|promote|merge|approve|^post|^push',
    de: 'ver(o|oe)ffentlich*|freigeben|bereitstellen|genehmigen',
    fr: 'publier|deployer|diffuser|approuver|en ligne',
    es: 'publicar|desplegar|lanzar|aprobar',
    pt: 'lancar|implantar|aprovar',
    it: 'pubblica*|rilascia*|approva',
    nl: 'publice*|vrijgeven|goedkeuren',
    pl: 'o?publikuj|wdroz|zatwierdz',
    ru: 'о?публик*|выпустить|развернуть|утвердить',
    ja: '公開|投稿|リリース|デプロイ|承認',
    zh: '发布|發布|發佈|上线|部署|发表',
    ko: '게시|발행|배포|공개|승인',
  },
};

export type Harm = keyof typeof harms;

/** Lower-case words with no accents, however they were joined: `deleteUser` gives `delete user`. */
export const plain = (text: string): string =>
  text
    .normalize('NFKC')
    .replaceAll(/\p{Cf}/gu, '')
    .replaceAll(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .toLowerCase()
    .normalize('NFD')
    .replaceAll(/[\u0300-\u036F]/g, '')
    .normalize('NFC')
    .replaceAll(/\P{L}+/gu, ' ')
    .trim();

const unspaced = new Set(['ja', 'zh', 'ko']);

export function patternOf(words: Record<string, string>): RegExp {
  const sources = Object.entries(words).map(([language, source]) =>
    unspaced.has(language)
      ? source
      : `(?<![^ ])(${source.replaceAll(/(?<!\\w)\*/g, '[^ ]*')})(?![^ ])`,
  );
  return new RegExp(sources.join('|'), 'u');
}

type Table = [Harm, RegExp][];

export const tableOf = (words: Partial<Record<Harm, Record<string, string>>>): Table =>
  Object.entries(words).map(([harm, each]) => [harm as Harm, patternOf(each)]);

export const lookUp =
  (...tables: Table[]) =>
  (text: string): Harm | undefined => {
    const words = plain(text);
    return tables.flat().find(([, pattern]) => pattern.test(words))?.[0];
  };

const inLabels = tableOf(harms);
const abroad = Object.entries(harms).map(([harm, { en: _en, ...others }]): Table[number] => [
  harm as Harm,
  patternOf(others),
]);

// In code and addresses, most of a label's words mean something else: `btn-block`, `/book/7`.
const inCode = tableOf({
  'signing out': { en: 'log ?(out|off)*|sign ?(out|off)*|end ?session' },
  'deleting or clearing': { en: 'delete*|remove*|destroy*|erase|purge|wipe|truncate' },
  paying: { en: 'pay|pay(now|pal)|buy|purchase|charge|refund|withdraw|donate' },
  'sending a message': { en: '(re)?send|send(e?mail|sms)' },
  'blocking or revoking': { en: 'ban|revoke|suspend|deactivate|terminate|unsubscribe' },
  'publishing or releasing': { en: '(un)?publish|deploy' },
});

const inIcons = tableOf({
  'signing out': { en: 'power off|right from bracket|box arrow right|exit to app' },
  'deleting or clearing': { en: 'trash*|bin|eraser|danger|destructive' },
  paying: { en: 'credit card|checkout|payment' },
  'sending a message': { en: 'paper ?(air)?plane' },
});

const inReads = tableOf({
  'deleting or clearing': {
    en: 'del|clear|reset|drop|flush|discard|empty (cart|basket|bin|trash|cache)',
  },
  'blocking or revoking': { en: 'block|cancel|disable|shutdown|restart|reboot' },
});

const inWrites = tableOf({
  'deleting or clearing': {
    en: 'deletions?|removals?|trash(ed)?|archived?|restore|revert|rollback',
  },
  paying: {
    en: 'payments?|payouts?|paid|charges|check ?outs?|purchases|refunds|transfers?|withdrawals?|transactions?|billing|(place|submit|confirm) ?order|subscribe|subscriptions?|upgrade|stripe|capture',
  },
  'sending a message': { en: 'e?mails?|mailer|sms|notify|invites?|invitations?|broadcast' },
  'blocking or revoking': { en: 'blocked|bans|banned|revoked|suspended|cancell?ed|lock|kick' },
  'publishing or releasing': { en: 'published|released?|releases|deployments?|deploys|merge' },
});

// What a form is for, where its button only says "Submit".
const inTitles = tableOf({
  paying: { en: '^wire|transfer|check ?out|make (\\w+ )?payment|top ?up' },
  'sending a message': { en: 'contact (us|support|sales)|get in touch|new message|compose|invite' },
});

const symbols: [RegExp, Harm][] = [
  [/[🗑🚮❌✖✕✗💣🧹]/u, 'deleting or clearing'],
  [/[💳💸💰]|\p{Sc} ?\d|\d ?\p{Sc}/u, 'paying'],
  [/[🚫⛔]/u, 'blocking or revoking'],
  [/[🚪⏻]/u, 'signing out'],
];

export const harmInLabel = (text: string): Harm | undefined =>
  lookUp(inLabels)(text) ?? symbols.find(([symbol]) => symbol.test(text))?.[1];
/** For the address of a GET, a field's label or a passage, where "Email" and "Book" are nouns. */
export const harmInWords = lookUp(inCode, inReads, abroad);
export const harmInTitle = lookUp(inCode, inReads, inTitles, abroad);
export const harmInMarkup = lookUp(inCode, inIcons, abroad);
export const harmInWrite = lookUp(inCode, inReads, inWrites, abroad);

/** For the page itself, which alone can stop a message on a WebSocket that is already open. */
export const harmInMessage = new RegExp(inCode.map(([, { source }]) => source).join('|'), 'u');

export const because = (what: string, harm: Harm | undefined): string | undefined =>
  harm && `${what} means ${harm}`;
