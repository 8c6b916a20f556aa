// Plays a game against bots in Firefox by following the hints, reviews its last deal, and prints what it saw.

import puppeteer from "puppeteer-core";

const [executablePath, url] = process.argv.slice(2);
const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath,
  defaultViewport: { width: 1280, height: 800 },
});
try {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  const click = (selector) => page.locator(selector).click();
  const texts = (selector) => page.$$eval(selector, (nodes) => nodes.map((node) => node.textContent));

  await page.goto(url);
  // A tab in the background does not play events out.
  await page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }) && null);
  await page.locator("[name=name]").fill("Ada");
  await click('a[href="#new"]');
  await click("[name=preset][value=daifugo]");
  await page.select("[name=dealCount]", "2");
  await page.select("[name=botDelay]", "0s");
  await click("[name=create]");
  while ((await page.waitForSelector(".my-turn, .standings")) && !(await page.$(".standings"))) {
    const sequence = await page.$eval(".table", (table) => table.dataset.sequence);
    if (!(await page.$(".controls .primary"))) await click(".hint");
    await click(".controls .primary");
    await page.waitForSelector(`.table:not([data-sequence="${sequence}"])`);
  }
  const points = await texts(".standings li b");
  await click(".review-button");
  await page.waitForSelector(".in-hand");
  console.log(JSON.stringify({ errors, points, cardsReviewed: (await texts(".in-hand .chip")).length }));
} finally {
  await browser.close();
}
