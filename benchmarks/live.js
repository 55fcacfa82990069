// Click-to-frame time and frame rate of a live session, through a real `matinee up` on loopback.
import { once } from 'node:events';
import { availableParallelism, loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import { WebSocket } from 'ws';

const clicks = 200;
const pages = {
  '/flip': `<body style="margin: 0; height: 100vh; background: white"
    onclick="this.style.background = this.style.background === 'white' ? 'black' : 'white'">`,
  '/spin': `<style>@keyframes spin { to { rotate: 1turn } }</style>
    <div style="margin: 200px; width: 200px; height: 200px; background: teal; animation: spin 2s linear infinite"></div>`,
};

const support = (name) => import(`../e2e/platform/support/${name}.ts`);
const [{ serveApp }, { startPlatform }] = await Promise.all([support('app'), support('platform')]);
const [app, platform] = await Promise.all([serveApp(pages), startPlatform()]);

async function watch(path, onFrame) {
  const session = await platform.api.post('/live-sessions', { startUrl: app.url + path });
  await platform.api.post(`/live-sessions/${session.sessionId}/inspect`, {});
  const socket = new WebSocket(platform.url + session.signalPath, {
    headers: { authorization: `Bearer ${platform.api.token}` },
  });
  socket.on('message', (data, isBinary) => isBinary && onFrame(data, performance.now()));
  await once(socket, 'open');
  await sleep(1000);
  return {
    send: (input) => socket.send(JSON.stringify(input)),
    stop: () => platform.api.delete(`/live-sessions/${session.sessionId}`),
  };
}

/** From the press, as the studio sends it, to the first frame that shows its effect. Recording is on. */
async function clickToFrame() {
  let awaited;
  const session = await watch('/flip', async (jpeg, arrivedAt) => {
    const [shade] = await sharp(jpeg).resize(1, 1).greyscale().raw().toBuffer();
    if (awaited?.isDark === shade < 128) awaited.resolve(arrivedAt);
  });
  const times = [];
  for (let click = 0; click < clicks; click++) {
    const shown = new Promise((resolve) => (awaited = { isDark: click % 2 === 0, resolve }));
    const sentAt = performance.now();
    for (const phase of ['down', 'up'])
      session.send({ action: 'pointer', phase, x: 100 + click, y: 100, count: 1 });
    times.push((await shown) - sentAt);
    await sleep(150 + (click % 17));
  }
  await session.stop();
  return times.toSorted((a, b) => a - b);
}

async function framesPerSecond() {
  let frames = 0;
  const session = await watch('/spin', () => frames++);
  frames = 0;
  await sleep(5000);
  const rate = frames / 5;
  await session.stop();
  return rate;
}

try {
  console.log(`${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}, 1280x720`);
  const times = await clickToFrame();
  const at = (share) => `${times[Math.ceil(share * clicks) - 1].toFixed(0)} ms`;
  console.log(
    `Click to frame: median ${at(0.5)}, 95th percentile ${at(0.95)}, of ${clicks} clicks`,
  );
  console.log(`Frames a second on a moving page: ${(await framesPerSecond()).toFixed(1)}`);
} finally {
  app.close();
  await platform.dispose();
}
