// The calls that an agent makes most, from the official client to a real `matinee up`.
import { connect, refIn, transports } from '../../e2e/mcp/client.ts';
import { startPlatform } from '../../e2e/platform/support/platform.ts';
import { rowsToUse, sizes } from './orders.js';

async function timeSession(agent, startUrl, [, first, second, third]) {
  const { sessionId } = await agent.use('ui_session_start', { startUrl });
  await agent.use('ui_session_wait', { sessionId, target: { text: 'Nothing yet' } });
  const times = {};
  async function time(label, tool, given, expected) {
    const startedAt = performance.now();
    const reply = await agent.use(`ui_session_${tool}`, { sessionId, ...given });
    times[label] = performance.now() - startedAt;
    if (!JSON.stringify(reply).includes(expected))
      throw new Error(`${label} gave no "${expected}": ${JSON.stringify(reply).slice(0, 500)}`);
    return reply;
  }
  const click = (label, target, n) =>
    time(label, 'act', { steps: [{ type: 'click', target }] }, `Chose Ship ${n}`);

  await time('Snapshot', 'snapshot', {}, 'Ship 1');
  const { matches } = await time('Search', 'search', { query: `Ship ${first}` }, `Ship ${first}`);
  await click('Act by ref', refIn(matches, `"Ship ${first}"`), first);
  await click('Act by role', { role: 'button', name: `Ship ${second}` }, second);
  await time('Find', 'find', { query: `Ship ${third}` }, `Ship ${third}`);
  await time('Inspect', 'inspect', {}, 'Ship');
  await time('Outline', 'inspect', { mode: 'outline' }, 'heading');
  await agent.use('ui_session_stop', { sessionId });
  return times;
}

export async function timeMcp(appUrl) {
  const platform = await startPlatform();
  try {
    const agent = await connect(transports['Streamable HTTP'](platform.api, 'all'));
    const rows = {};
    for (const size of sizes)
      rows[`${size} elements`] = await timeSession(agent, `${appUrl}/${size}`, rowsToUse(size));
    await agent.client.close();
    return rows;
  } finally {
    await platform.dispose();
  }
}
