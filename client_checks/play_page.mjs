// Plays the browser game as a person would. play.py sends the job as JSON on stdin.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { json } from "node:stream/consumers";

const job = await json(process.stdin);
const { chromium } = createRequire(import.meta.url)(job.playwright);
const browser = await chromium.launch({ executablePath: job.browser });
const PHONE = { viewport: { width: 375, height: 740 } };
const MOST_PRESSES = 100; // the dice are real

/** A player at one world's page, who uses the mouse or only the keyboard. */
async function sitDown(name, { byKeyboard, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, reducedMotion: "reduce", ...options });
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(job[name]) || faults.push(request.url()));

  const player = {
    page,
    seen: "",
    has: async (selector) => (await page.locator(selector).count()) > 0,
    text: (selector) => page.locator(selector).first().innerText(),
    amount: async (selector) => Number((await player.text(selector)).match(/^[\d,.\s]+/)[0].replace(/\D/g, "")),
    picture: (step) => page.screenshot({ path: join(job.pictures, `play-${name}-${step}.png`), fullPage: true }),

    async settle() {
      await page.waitForSelector("body:not([aria-busy]) main", { state: "attached" });
      assert.deepEqual([...faults, ...(await page.locator(".problem").allInnerTexts())], []);
      assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "too wide");
      assert(!(await player.has("body script, body img, [onerror]")));
      player.seen += await player.text("body");
    },

    async reach(selector) {
      const control = page.locator(selector).first();
      for (let tabs = 0; !(await control.evaluate((e) => e === document.activeElement)); tabs++) {
        assert(tabs < MOST_PRESSES, `Tab does not reach ${selector}`);
        await page.keyboard.press("Tab");
      }
    },

    async press(selector) {
      if (byKeyboard) await player.reach(selector).then(() => page.keyboard.press("Enter"));
      else await page.locator(selector).first().click();
      await player.settle();
      if (byKeyboard) assert(await player.has("#game :focus"), `${selector} lost the focus`);
      if (await player.has("dialog[open]")) await player.press("dialog button");
    },

    async type(text) {
      await player.reach(key("text"));
      await page.keyboard.insertText(text);
      await page.keyboard.press("Enter");
      await player.settle();
    },

    /** Reloads, and finds these parts of the screen as they were. */
    async reload(...parts) {
      const before = await Promise.all(parts.map(player.text));
      await page.reload();
      await player.settle();
      assert.deepEqual(await Promise.all(parts.map(player.text)), before);
    },
  };
  await page.goto(job[name]);
  await player.settle();
  return player;
}

const key = (start) => `[data-key^="${start}"]`;

async function playAQuest(player, typed) {
  const { press, has, amount } = player;
  await player.picture("title");
  await press(key("begin"));
  await player.picture("place");
  await press(key("npc:"));
  await player.type(typed);
  assert((await player.text(".mine")).endsWith(typed));
  await press(key("choice:ask_for_work"));
  const opening = await amount(".offer .gold");
  await press(key("choice:haggle"));
  const pay = await amount(".offer .gold");
  assert(pay > opening);
  await player.picture("offer");
  await player.reload(".offer", ".mine");
  await press(key("choice:accept"));

  for (let presses = 0; !(await has(".quest.ready")); presses++) {
    assert(presses < MOST_PRESSES, "the quest is never ready");
    await press(".quest li button");
    if (await has(key("roll"))) await press(key("roll"));
  }
  await player.picture("roll");
  await player.reload(".journal", ".rolls");
  const before = await amount(".purse");
  await press('[data-key$=":report"]');
  await press(key("choice:turn_in"));
  assert.equal(await amount(".paid .gold"), pay);
  // What a lost attempt cost beyond the purse comes out of the next pay.
  const kept = (await amount(".purse")) - before;
  assert(kept === pay || (kept < pay && player.seen.includes("✗")), `kept ${kept} of ${pay}`);
  await player.picture("paid");
  await player.reload(".standing", "aside", ".panel h2");
  assert(!(await has(".quest")));
  return `paid ${pay}, haggled up from ${opening}; three reloads lost nothing`;
}

async function shop({ press, amount, text, picture }) {
  await press(".shop summary");
  await press(key("haggle"));
  const [ware, before] = [`${key("buy:")}:enabled`, await amount(".purse")];
  const price = await amount(ware);
  await press(ware);
  assert.equal(await amount(".purse"), before - price);
  await press(key("sell:"));
  const offered = Number((await text(key("sell:"))).match(/for ([\d,]+)/)[1].replaceAll(",", ""));
  await picture("shop");
  await press(key("sell:"));
  assert.equal(await amount(".purse"), before - price + offered);
  return `bought for ${price} and sold for ${offered}`;
}

/** How light the page's background is, from 0 to 255. */
const lightness = ({ page }) =>
  page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));

let player = await sitDown("lowwater");
console.log(`Lowwater by mouse: ${await playAQuest(player, "Good morning, Captain.")}`);
console.log(`in the shop: ${await shop(player)}`);
assert((await lightness(player)) > 200);
await assert.rejects(player.page.evaluate(() => (document.body.innerHTML = "<b>markup</b>")), /Trusted/);
await player.page.close();

player = await sitDown("qingshi", { ...PHONE, byKeyboard: true, colorScheme: "dark" });
console.log(`Qingshi by keyboard, 375 px, dark: ${await playAQuest(player, "镖头，早啊。")}`);
assert((await lightness(player)) < 50);
assert.deepEqual(player.seen.replaceAll("--model-url", "").match(/[a-z]+/gi), null);
console.log("no English word was shown in the Chinese game");
await player.page.close();

player = await sitDown("fen", PHONE);
console.log(`Hollow Fen on d100, 375 px: ${await playAQuest(player, "Evening.")}`);
await player.page.close();

// Without the policy, so that the page has to keep text as text by itself.
player = await sitDown("markup", { ...PHONE, bypassCSP: true });
console.log(`markup in every name: ${await playAQuest(player, job.marked.typed)}`);
for (const text of Object.values(job.marked)) assert(player.seen.includes(text), `missing: ${text}`);
console.log("markup stayed text, and nothing was fetched from elsewhere");

for (const [language, english] of Object.entries(job.english)) {
  player = await sitDown(language);
  const played = await playAQuest(player, "42");
  const shown = ` ${player.seen.replaceAll("--model-url", "").toLowerCase().replace(/\P{L}+/gu, " ")} `;
  assert.deepEqual(english.filter((words) => shown.includes(` ${words} `)), []);
  console.log(`the starter pack in ${language}, with no English shown: ${played}`);
  await player.page.close();
}
await browser.close();
