// Reads the dashboard as a person would. dashboard.py sends the job as JSON on stdin.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { json } from "node:stream/consumers";

const job = await json(process.stdin);
const { chromium } = createRequire(import.meta.url)(job.playwright);
const browser = await chromium.launch({ executablePath: job.browser });

// Once without the policy, so that the escaping has to hold by itself.
for (const bypassCSP of [true, false]) {
  const page = await browser.newPage({ bypassCSP, viewport: { width: 1280, height: 900 } });
  page.setDefaultTimeout(60_000);
  const dialogs = [];
  const requests = [];
  page.on("dialog", (dialog) => dialogs.push(dialog.message()) && dialog.dismiss());
  await page.route("**/*", (route) => {
    const url = route.request().url();
    requests.push(url);
    return url.startsWith(job.url) ? route.continue() : route.abort();
  });
  await page.goto(job.url);
  for (const call of await page.locator("summary").all()) await call.click();

  const hints = await page.locator("[title]").evaluateAll((all) => all.map((e) => e.title));
  const text = [await page.locator("body").innerText(), ...hints].join("\n");
  for (const shown of job.shown) {
    assert(text.includes(shown) || text.includes(JSON.stringify(shown)), `missing: ${shown}`);
  }
  assert(!(await page.content()).includes(job.sealed));
  assert.equal(await page.locator("script, img, [onerror]").count(), 0);
  assert.deepEqual(dialogs, []);
  assert.deepEqual(requests, [job.url, `${job.url}style.css`]);
  assert.equal(await page.locator("main").evaluate((e) => getComputedStyle(e).display), "grid");
  console.log(`policy ${bypassCSP ? "off" : "on"}: ${job.shown.length} texts with markup are text`);

  const ran = await page.evaluate(() => {
    const script = document.createElement("script");
    script.textContent = "window.ran = true";
    document.body.append(script);
    return window.ran === true;
  });
  assert.equal(ran, bypassCSP);
  await page.screenshot({ path: join(job.pictures, "dashboard.png"), fullPage: true });
  await page.close();
}
console.log("the policy stops a script put into the page; only the page and its style are fetched");
await browser.close();
