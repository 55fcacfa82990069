import { remote } from 'webdriverio';

const { hostname, port, password } = new URL(process.env.HUB);
const browser = await remote({
  hostname,
  port: Number(port),
  path: '/wd/hub',
  headers: { Authorization: `Bearer ${password}` },
  logLevel: 'silent',
  capabilities: { browserName: 'chrome', 'matinee:options': { name: 'WebdriverIO' } },
});
if (!browser.isBidi) throw new Error('The session has no BiDi');
await browser.url(process.env.SHOP);
await browser.$('#name').setValue('Ada');
await browser.$('#password').setValue(process.env.PASSWORD);
await browser.$('#file').setValue(await browser.uploadFile('note.txt'));
await browser.$('button=Order').click();
console.log(await browser.$('p*=Thanks').getText());
await browser.deleteSession();
