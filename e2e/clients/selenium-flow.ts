import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { scratchFolder } from '../support/cli.ts';
import { client, hubUrl, password } from './support.ts';

/** Orders with a file attached, and fetches the receipt. `meanwhile` gets the driver before it quits. */
export async function orderWithSelenium(api, shopUrl: string, capabilities, meanwhile?) {
  const { Builder, By, until } = client('selenium-webdriver');
  const { FileDetector } = client('selenium-webdriver/remote');
  using folder = scratchFolder({ 'note.txt': 'gift wrap' });
  const driver = await new Builder()
    .usingServer(hubUrl(api))
    .withCapabilities(capabilities)
    .build();
  try {
    await driver.get(shopUrl);
    await driver.findElement(By.id('name')).sendKeys('/usr');
    await driver.findElement(By.id('password')).sendKeys(password);
    driver.setFileDetector(new FileDetector());
    await driver.findElement(By.id('file')).sendKeys(join(folder.path, 'note.txt'));
    await driver.findElement(By.id('order')).click();
    const said = await driver.findElement(By.id('said'));
    await driver.wait(until.elementTextContains(said, 'Thanks'), 60_000);
    expect(await said.getText()).toBe('Thanks /usr gift wrap');
    await expect(driver.findElement(By.id('none'))).rejects.toMatchObject({
      name: 'NoSuchElementError',
    });
    if (capabilities['se:downloadsEnabled']) {
      await driver.findElement(By.id('receipt')).click();
      await expect.poll(() => driver.getDownloadableFiles()).toEqual(['receipt.txt']);
      await driver.downloadFile('receipt.txt', folder.path);
      // The client unpacks it after it has returned.
      await expect
        .poll(() => readFileSync(join(folder.path, 'receipt.txt'), 'utf8'))
        .toBe('One teapot');
    }
    const first = await driver.getWindowHandle();
    await driver.executeScript('open("/other")');
    await expect.poll(() => driver.getAllWindowHandles()).toHaveLength(2);
    await driver
      .switchTo()
      .window((await driver.getAllWindowHandles()).find((one) => one !== first));
    await driver.wait(until.urlContains('/other'), 60_000);
    await driver.close();
    await driver.switchTo().window(first);

    await driver.executeScript('setTimeout(() => (said.textContent = prompt("Which?")))');
    const prompt = await driver.wait(until.alertIsPresent(), 60_000);
    await prompt.sendKeys('This one');
    await prompt.accept();
    await driver.wait(until.elementTextIs(said, 'This one'), 60_000);
    await meanwhile?.(driver);
  } finally {
    await driver.quit();
  }
}
