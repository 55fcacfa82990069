import { connect } from 'puppeteer-core';

const browser = await connect({
  browserWSEndpoint: `${process.env.HUB.replace('http', 'ws')}/cdp?name=Puppeteer`,
});
const page = await browser.newPage();
await page.goto(process.env.SHOP);
await page.type('#name', 'Ada');
await page.type('#password', process.env.PASSWORD);
await page.locator('::-p-aria(Order)').click();
const said = await page.waitForSelector('::-p-text(Thanks)');
console.log(await said.evaluate((element) => element.textContent));
await page.pdf();
await browser.close();
