const { chromium } = await import(process.argv[2]);

const browser = await chromium.launch();
const page = await browser.newPage({ locale: 'de-DE', permissions: ['geolocation'] });
await page.route('**/order*', (route) => route.continue());
await page.goto(process.env.SHOP);
await page.getByLabel('Name').fill('Ada');
await page.getByLabel('Password').fill(process.env.PASSWORD);
await page.locator('#file').setInputFiles('note.txt');
await page.getByRole('button', { name: 'Order' }).click();
const said = await page.getByText('Thanks').textContent();
await page.screenshot({ fullPage: true });
await Promise.all([page.waitForEvent('download'), page.getByText('Receipt').click()]);
await Promise.all([page.waitForEvent('popup'), page.evaluate('void open("/")')]);
await browser.close();
console.log(said);
