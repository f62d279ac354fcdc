// Plays one game in the browser as a person would. play.py sends the job as JSON on stdin.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { json } from "node:stream/consumers";

const job = await json(process.stdin);
const { chromium } = createRequire(import.meta.url)(job.playwright);
const browser = await chromium.launch({ executablePath: job.browser });
const PHONE = { viewport: { width: 375, height: 740 } };
const MOST_PRESSES = 100; // the dice are real

/** With what is folded away, and what only a screen reader or a pointer finds. */
function allText(root) {
  const own = (e) => [...e.childNodes].map((n) => n.data).concat(e.ariaLabel, e.title, e.placeholder);
  return [...root.querySelectorAll("*")].flatMap(own).filter(Boolean).join("\n") + "\n";
}

const overlap = (all) => all.slice(1).some((e, n) => e.getBoundingClientRect().top < all[n].getBoundingClientRect().bottom);

const focusIsInView = () => {
  const { top, bottom, left, right } = document.activeElement.getBoundingClientRect();
  return document.activeElement !== document.body && bottom > 20 && top < innerHeight - 20 && right > 0 && left < innerWidth;
};

/** A player at one world's page, who uses the mouse or only the keyboard. */
async function sitDown({ byKeyboard, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, reducedMotion: "reduce", ...options });
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(job.address) || faults.push(request.url()));

  const player = {
    page,
    byKeyboard,
    seen: "",
    has: async (selector) => (await page.locator(selector).count()) > 0,
    text: (selector) => page.locator(selector).first().innerText(),
    amount: async (selector) => Number((await player.text(selector)).match(/\d[\d,.\s]*/)[0].replace(/\D/g, "")),
    picture: (step) => page.screenshot({ path: join(job.pictures, `play-${job.name}-${step}.png`), fullPage: true }),

    async settle() {
      await page.waitForSelector("body:not([aria-busy]) main", { state: "attached" });
      assert.deepEqual([...faults, ...(await page.locator(".problem").allInnerTexts())], []);
      assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "too wide");
      assert(!(await page.locator(".said").evaluateAll(overlap)), "lines of the talk cover each other");
      assert(!(await player.has("body script, body img, [onerror]")));
      player.seen += await page.locator("#game").evaluate(allText);
    },

    async reach(selector) {
      const control = page.locator(selector).first();
      for (let tabs = 0; !(await control.evaluate((e) => e === document.activeElement)); tabs++) {
        assert(tabs < MOST_PRESSES, `Tab does not reach ${selector}`);
        await page.keyboard.press("Tab");
      }
    },

    /** Presses, and then closes any passage of the story unless it is to be `kept`. */
    async press(selector, kept = false) {
      if (byKeyboard) await player.reach(selector).then(() => page.keyboard.press("Enter"));
      else await page.mouse.move(0, 0).then(() => page.locator(selector).first().click());
      await player.settle();
      assert(await page.evaluate(focusIsInView), `after ${selector}, the focus is lost or off the screen`);
      if (!kept && (await player.has("dialog[open]"))) await player.press(key("dialog:close"));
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
  await page.goto(job.address);
  await player.settle();
  return player;
}

const key = (start) => `[data-key^="${start}"]`;

const npc = (number) => `.figure.npc >> nth=${number}`;

async function doTheSteps({ press, has, text }) {
  for (let presses = 0; !(await has(".quest.ready")); presses++) {
    assert(presses < MOST_PRESSES, `the quest is never ready: ${await text(".quest")}`);
    await press(".quest li button");
    if (await has(key("roll"))) await press(key("roll"));
  }
}

/** Asks for more until the pay is at its highest, and twice again, without aiming anew. */
async function haggleBlindly({ page, press, settle, has, picture, byKeyboard }) {
  await press(`button${key("choice:haggle")}`);
  await picture("offer");
  const { x, y, width, height } = await page.locator(key("choice:haggle")).boundingBox();
  for (let times = 0; times < 4; times++) {
    await page.waitForTimeout(700);
    await (byKeyboard ? page.keyboard.press("Enter") : page.mouse.click(x + width / 2, y + height / 2));
    await settle();
    const now = await page.locator(key("choice:haggle")).boundingBox();
    assert(byKeyboard || Math.abs(now.y - y) < height / 2, "the button has moved");
  }
  assert((await has(".offer")) && !(await has(`button${key("choice:haggle")}`)));
}

/** Whether the offer is on a difficulty that a debt would close, so that bad dice could end the check. */
const isLongOdds = ({ page }) =>
  page.evaluate(async () => {
    const { offer } = (await import("./game.js")).state.talk;
    return /"difficulty":"(brutal|hell|凶险)/.test(JSON.stringify(offer));
  });

async function playAQuest(player, typed) {
  const { press, has, amount } = player;
  if (await has(key("begin"))) await player.picture("title").then(() => press(key("begin")));
  await player.picture("place");
  await press(npc(0));
  await player.type(typed);
  assert((await player.text(".mine >> nth=-1")).endsWith(typed));
  await press(key("choice:ask_for_work"));
  for (let asked = 0; !(await has(`button${key("choice:haggle")}`)) || (await isLongOdds(player)); asked++) {
    assert(asked < 10, "no easy offer can be haggled over");
    await press(key("choice:other_work"));
  }
  const opening = await amount(".offer .gold");
  await haggleBlindly(player);
  const pay = await amount(".offer .gold");
  assert(pay > opening);
  await player.reload(".offer", ".mine >> nth=-1");
  await press(key("choice:accept"));
  await doTheSteps(player);
  await player.picture("roll");
  if (await has(".outcome")) assert((await has(key("roll"))) && (await player.text(".chance")).match(/\d/));
  await player.reload(".journal", ".pack");
  const before = await amount(".purse");
  await press('[data-key$=":report"]');
  await press(key("choice:turn_in"));
  assert.equal(await amount(".paid .gold"), pay);
  // What a lost attempt cost beyond the purse comes out of the next pay.
  const kept = (await amount(".purse")) - before;
  assert(kept === pay || (kept < pay && (await has(".paid .hint"))), `kept ${kept} of ${pay}`);
  await player.picture("paid");
  await player.reload(".standing", "aside", ".panel h2");
  return `paid ${pay}, haggled up from ${opening}; three reloads lost nothing`;
}

async function shop({ page, press, settle, amount, text, picture }) {
  await press(".shop summary");
  await press(key("haggle"));
  const [ware, before] = [`${key("buy:")}:enabled`, await amount(".purse")];
  const price = await amount(ware);
  await page.locator(ware).first().dblclick({ delay: 200 });
  await settle();
  assert.equal(await amount(".purse"), before - price);
  await press(key("quote:"));
  const offered = Number((await text(key("sell:"))).match(/for ([\d,]+)/)[1].replaceAll(",", ""));
  await picture("shop");
  await press(key("sell:"));
  assert.equal(await amount(".purse"), before - price + offered);
  return `a double click bought one for ${price}, and a sale paid ${offered}`;
}

/** The starter pack's written quest, to its first or second ending. */
async function playTheLocket(player, ending) {
  const { press, page } = player;
  await press(key("begin"));
  await press(npc(1));
  await press(key("choice:ask_for_work"));
  await player.picture("written");
  await press(key("choice:accept"));
  assert.equal(await page.locator(".quest .ending").count(), 2);
  await doTheSteps(player);
  await player.picture("endings");
  const promised = await player.text(`.ending >> nth=${ending} >> .chips`);
  await press(`.ending >> nth=${ending} >> button`);
  await press(key("choice:turn_in"));
  assert.equal(await player.text(".paid .chips"), promised);
  return `ending ${ending + 1} of the locket paid ${promised.replaceAll("\n", ", ")}`;
}

/** Each must be agreed to in a dialog, which a second Enter does not do. */
async function giveUp({ page, press, settle, has }, control) {
  await press(key("choice:ask_for_work"));
  await press(key("choice:accept"));
  await press(control, true);
  await page.keyboard.press("Enter");
  await settle();
  await press(key("dialog:close"));
  assert(await has(".quest"));
  await press(control, true);
  await press(key("dialog:agree"));
  assert(!(await has(`.quest, ${key("choice:give_up")}, ${key("choice:turn_in")}`)));
}

/** How light the page's background is, from 0 to 255. */
const lightness = ({ page }) =>
  page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));

const latinWords = (text) => text.replaceAll("--model-url", "").toLowerCase().match(/\p{Script=Latin}+/gu) ?? [];

const games = {
  async lowwater() {
    const player = await sitDown();
    console.log(`Lowwater by mouse: ${await playAQuest(player, "Good morning, Captain.")}`);
    const { level, purse, next_level_xp } = await player.page.evaluate(async () => (await import("./game.js")).state.journal);
    const [gained, span] = await player.page.locator("progress").evaluate((bar) => [bar.value, bar.max]);
    assert(span - gained === next_level_xp - purse.xp && (level === 1 || span < next_level_xp), "the level bar");
    if (!(await player.has(".shop"))) await player.press(npc(0));
    console.log(`in the shop: ${await shop(player)}`);
    assert((await lightness(player)) > 200);
    await assert.rejects(player.page.evaluate(() => (document.body.innerHTML = "<b>markup</b>")), /Trusted/);
  },

  async qingshi() {
    const player = await sitDown({ ...PHONE, byKeyboard: true, colorScheme: "dark" });
    console.log(`Qingshi by keyboard, 375 px, dark: ${await playAQuest(player, "镖头，早啊。")}`);
    assert((await lightness(player)) < 50);
    assert.deepEqual(latinWords(player.seen), []);
    console.log("no English word was shown in the Chinese game");
  },

  async fen() {
    console.log(`Hollow Fen on d100, 375 px: ${await playAQuest(await sitDown(PHONE), "Evening.")}`);
  },

  async markup() {
    // Without the policy, so that the page has to keep text as text by itself.
    const player = await sitDown({ ...PHONE, bypassCSP: true });
    console.log(`markup in every name: ${await playAQuest(player, job.marked.typed)}`);
    for (const text of Object.values(job.marked)) assert(player.seen.includes(text), `missing: ${text}`);
    console.log("markup stayed text, and nothing was fetched from elsewhere");
  },

  async returned() {
    const player = await sitDown();
    const { page, press, has, settle } = player;
    console.log(await playTheLocket(player, 0));
    await page.fill(key("text"), "For Nell alone");
    await press(npc(0));
    assert.equal(await page.inputValue(key("text")), "");
    await giveUp(player, key("choice:give_up"));
    await giveUp(player, '[data-key$=":abandon"]');
    for (const screen of [".screen:not(:has(.panel))", "main.title"]) {
      await page.goBack();
      await page.waitForSelector(screen);
      await settle();
    }
    // A server that hangs, and then answers after all.
    const { promise, resolve } = Promise.withResolvers();
    await page.route("**/mcp", (route) => promise.then(() => route.continue()));
    await page.click(key("begin"));
    await page.waitForSelector(".slow");
    resolve();
    await settle();
    assert((await has(".screen")) && !(await has(".slow")));
    // One that never answers. The page's time limit runs thirty times as fast.
    await page.route("**/mcp", () => {});
    await page.evaluate(() => {
      const timeout = AbortSignal.timeout.bind(AbortSignal);
      AbortSignal.timeout = (milliseconds) => timeout(milliseconds / 30);
    });
    await page.click(npc(0));
    await page.waitForSelector("body:not([aria-busy]) .problem");
    assert.match(await player.text(".problem"), /does not answer/);
    console.log("giving up asks first, unsent text stays with its NPC, Back stays in the game, a slow server shows, and a hung one times out");
  },

  async drama() {
    const player = await sitDown();
    const { press, has, text } = player;
    for (const control of ["begin", "wait"]) await press(key(control));
    await press(key("place:Weir"), true);
    assert.match(await text("dialog"), /A flood\.\nTime until a way opens: 2 days\./);
    await press(key("dialog:agree"));
    await press(key("place:Weir"));
    assert.equal(await text(".caption h2"), "Weir");
    for (const control of ["place:Village", "npc:Nell", "choice:ask_for_work", "choice:accept"]) await press(key(control));
    await press('[data-key$=":report"]');
    await press(key("choice:turn_in"));
    assert.match(await text(".notices"), /New quest: What he said/);
    assert.match(await text(".panel"), /Warden Ash is away/);
    assert(!(await has(`${key("npc:Warden")}, ${key("choice:")}`)));
    await press('[data-key$=":report"]');
    await press(key("choice:turn_in"), true);
    assert.match(await text("dialog"), /^The end\s+And the mill turned on\./);
    await player.picture("ending");
    await press(key("dialog:close"));
    await press("#secrets summary");
    assert.match(await text("#secrets"), /half chalk/);
    await press(key("item:"), true);
    assert.match(await text("dialog"), /It explains why he left/);
    console.log("a closed road gives its cause and end; a quest begins the next, an NPC leaves, the story ends, and a secret and a letter are read");
  },

  async model() {
    const player = await sitDown();
    const { page, press, has, text, type } = player;
    await press(key("begin"));
    await press(npc(0));
    await type("Fine weather.");
    assert((await text(".speech >> nth=-1")).startsWith(job.line));
    await type("Have you any work?");
    const offer = await text(".offer");
    await type("FAIL");
    assert.match(await text(".notices"), /stock answer/);
    await Promise.all([type("HANG"), page.waitForSelector(".slow")]);
    assert.match(await text(".notices"), /stock answer/);
    assert.equal(await text(".offer"), offer);
    await press(key("choice:accept"));
    assert(await has(".quest"));
    console.log("a model's line is spoken; when it fails or hangs, the page says so and the offer stands");
  },
};

async function starterPackIn(language) {
  const player = await sitDown();
  const played = [await playTheLocket(player, 1)];
  // That ending opens the Warden's written quest, and behind it wait his own wants.
  for (const control of [key("choice:ask_for_work"), key("choice:accept"), '[data-key$=":report"]', key("choice:turn_in")]) {
    await player.press(control);
  }
  await giveUp(player, key("choice:give_up"));
  played.push(await playAQuest(player, "42"));
  // The browser words a span of time itself.
  const spans = ["day", "hour", "minute"].flatMap((unit) =>
    [1, 2, 5].map((count) => count.toLocaleString(language, { style: "unit", unit, unitDisplay: "long" })),
  );
  const known = new Set(latinWords(`${job.vocabulary[language]} ${new Intl.ListFormat(language, { type: "unit" }).format(spans)}`));
  const english = new Set(player.seen.split("\n").filter((line) => latinWords(line).some((word) => !known.has(word))));
  assert(!english.size, `English on the screen in ${language}:\n${[...english].join("\n")}`);
  console.log(`the starter pack in ${language}, with no English shown: ${played.join("; ")}`);
}

await (games[job.name] ?? starterPackIn)(job.name);
await browser.close();
