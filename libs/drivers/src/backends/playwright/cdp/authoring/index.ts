import type { Authoring } from '@matinee/replay';
import { authoringOf } from '../../../../web/authoring/index.ts';
import type { Session } from '../../session.ts';
import type { CdpTab } from '../tab.ts';
import { CdpWatchedTab } from './watched-tab.ts';

export function cdpAuthoring(session: Session<CdpTab>): Authoring {
  return authoringOf(session, CdpWatchedTab, async (text) => {
    const { cdp } = await session.tab.mainWorld();
    await cdp.send('Input.imeSetComposition', {
      text,
      selectionStart: text.length,
      selectionEnd: text.length,
    });
  });
}
