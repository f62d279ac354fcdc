// Uses the dashboard as a designer would. dashboard.py sends the job as JSON on stdin.
import assert from "node:assert/strict";
import { copyFile, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { json } from "node:stream/consumers";

const job = await json(process.stdin);
const { chromium } = createRequire(import.meta.url)(job.playwright);
const browser = await chromium.launch({ executablePath: job.browser });
const faults = [];
let page;

async function open(url, options = {}) {
  await page?.close();
  page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  page.setDefaultTimeout(90_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  const isForeign = (each) => each.origin !== new URL(url).origin;
  await page.route(isForeign, (route) => faults.push(route.request().url()) && route.abort());
  await page.goto(url);
}

const text = async (selector) => (await page.locator(selector).innerText()).replace(/\s+/g, " ");
const photograph = (name, fullPage = true) => page.screenshot({ path: join(job.pictures, `${name}.png`), fullPage });
const follow = async (link) => page.goto(new URL(await link.getAttribute("href"), page.url()).href);
const link = (name) => page.getByRole("link", { name, exact: true }).first();

async function call(player, name, args) {
  const _meta = { "npc-tasks/player": player, "npc-tasks/npc": "Captain" };
  const response = await fetch(`${job.server}/mcp`, {
    method: "POST",
    headers: { "Content-Type": "application/json", Accept: "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args, _meta } }),
  });
  return (await response.json()).result.structuredContent;
}

async function search(words) {
  await page.getByRole("searchbox").fill(words);
  await page.getByRole("searchbox").press("Enter");
  await page.waitForURL((url) => url.searchParams.get("q") === words);
}

async function findTheThirdPlayer() {
  await open(job.english);
  assert.match(await text("#quests"), /An errand Clerk → p40.*There are more/);
  await follow(link("Players"));
  const names = await page.locator("#players a bdi").allTextContents();
  await follow(page.locator("[rel=next]"));
  names.push(...(await page.locator("#players a bdi").allTextContents()));
  assert.equal(new Set(names).size, 40);
  await search("p03");
  await follow(link("p03"));
  assert.match(await text("#purse"), /Torch ×2, gold ×200/);
  assert.match(await text("#moves"), /\+200 gold quest-1/);
  assert.match(await text("#regards"), /Captain 2 stranger Afraid of ogres/);
  assert.match(await text("#rolls"), /second.*first/);
  assert.match(await text("#negotiations"), /abandoned Too big/);
  await photograph("dashboard-player");
  console.log("of 40 players the third is found, by paging and by search, with all that is theirs");
}

async function agreeWithTheJournal() {
  const { active_quests: active } = await call("p03", "get_journal", {});
  assert.equal(active.length, 2);
  for (const { task_id, title, ready, objectives } of active) {
    assert.equal(await text(`#${task_id} h3`), title);
    assert.equal(await text(`#${task_id} .tag`), ready ? "ready" : "active");
    const counts = (await text(`#${task_id} .steps`)).match(/\d+\/\d+/g);
    assert.deepEqual(counts, objectives.map(({ have, need }) => `${have}/${need}`));
  }
  assert.match(await text("#quest-3"), /abandoned.*Not paid/);
  await search("鼠患");
  await follow(link("鼠患 in the cellars"));
  assert.match(await text("main"), /completed.*Paid gold ×200, Torch ×2.*Done with draft-1/);
  assert.match(await text("#chain"), /A look at the pier.*ready/);
  await photograph("dashboard-quest");
  console.log("a quest shows its final title, words, steps, state, chain and payout, as the journal does");
}

async function readTheFrontPage() {
  await page.goto(job.english);
  assert.equal(await page.locator("#negotiations article", { hasText: "An errand" }).count(), 5);
  assert.match(await text("#refusals"), /3\.2 calls per published quest.* 110 calls .* 34 published/);
  assert.match(await text("#refusals"), /draft_agent_task over_budget 2 .* turn_in_task objective_unmet 1/);
  assert.match(await text("#closed li:first-child"), /Paid last 200 settled/);
  const [third, second, first] = await page.locator("#rolls li").allInnerTexts();
  assert.match(first, /first[^]*[>≤] 14 extreme, of 70/);
  assert.match(second, /second[^]*80 with \+10 modifier/);
  assert.match(third, /third[^]*against Smith \d+ [>≤] 45/);
  console.log("40 bare talks push no negotiation out; refusals are counted; rolls and paid tasks are in order");
}

async function openWhatIsLinked() {
  await search("paid last");
  await follow(link("Paid last"));
  assert.match(await text("main"), /settled.*Soon\. Done/);
  await search("draft-1");
  assert.deepEqual(await page.locator("#quests article h3").allInnerTexts(), ["鼠患 in the cellars"]);
  await follow(link("鼠患 in the cellars"));
  await follow(link("draft-1"));
  assert.match(await text("#negotiations"), /draft_agent_task.*confirm_agent_task/);
  assert.equal((await page.goto(`${job.english}player?player=P03`)).status(), 404);
  console.log("a board task opens, an id finds one draft, a quest leads to its negotiation, a stranger is 404");
}

async function readWrittenQuests() {
  await open(job.written);
  assert.match(await text("#quests"), /The toll.*completed.*Paid by the game gold ×60 bandit\.joined/);
  assert.match(await text("#negotiations"), /cy with Reeve.*pending/);
  await follow(link("Endings"));
  assert.match(await text("#endings"), /bandit\.paid Pay Rook to move on 0 bandit\.joined Ask Rook for a share 2/);
  await photograph("dashboard-endings");
  await search("émile");
  await follow(link("Émile"));
  assert.match(await text("#facts"), /law -1 outlaws 1 bandit\.joined/);
  await photograph("dashboard-facts");
  console.log("on PostgreSQL, where the game keeps the journal: payouts, facts and the count of each ending");
}

async function followTheGame() {
  await page.goto(`${job.english}negotiations`);
  const opened = page.locator(`#${await page.locator(".calls li").nth(12).getAttribute("id")} summary`);
  await opened.click();
  const [before, scrolled] = [await opened.boundingBox(), await page.evaluate(() => scrollY)];
  assert.ok(scrolled > 0);
  const rewards = [{ item_name: "gold", count: 100 }];
  await call("Newcomer", "draft_agent_task", { task_type: "greet", title: "Hello", rewards });
  await link("Newcomer").waitFor();
  assert.ok(Math.abs((await opened.boundingBox()).y - before.y) <= 1);
  assert.ok(await opened.evaluate((each) => each === document.activeElement && each.parentElement.open));
  const fresh = (await (await fetch(page.url())).text()).match(/id="negotiation-\d+"/g);
  assert.deepEqual(await page.locator("article").evaluateAll((all) => all.map(({ id }) => `id="${id}"`)), fresh);

  await page.route("**/negotiations", (route) => route.abort());
  await page.getByRole("alert").filter({ hasText: "out of date" }).waitFor();
  console.log("a new call appears with no reload, in the reader's place; a page that is cut off says so");
}

async function narrowAndChinese() {
  await open(job.chinese, { viewport: { width: 375, height: 700 } });
  for (const path of ["player?player=p03", "quests/1", "players", ""]) {
    await page.goto(job.chinese + path);
    assert.doesNotMatch((await page.locator(".tag, .status").allTextContents()).join(""), /[a-z]/i);
    const clipped = await page.locator("header *, main *").evaluateAll((all) =>
      all.filter((each) => each.getBoundingClientRect().right > innerWidth).map((each) => each.outerHTML),
    );
    assert.deepEqual(clipped, []);
  }
  await page.locator("#rolls").screenshot({ path: join(job.pictures, "dashboard-narrow.png") });
  console.log("in Chinese no badge is English, and at 375 px nothing is clipped");
}

async function replaceTheDatabase() {
  await page.locator("#quest-34").waitFor();
  await Promise.all(["", "-wal", "-shm"].map((end) => rm(job.db.copy + end, { force: true, maxRetries: 5 })));
  await page.locator("#away").waitFor();
  await copyFile(job.db.other, job.db.copy);
  await page.getByText("还没有发布过任务").waitFor();
  assert.match(await text("#closed"), /Paid last/);
  console.log("a deleted database is reported, and its replacement is shown");
}

// Without the policy, so that the escaping has to hold by itself.
async function markupStaysText() {
  await open(job.marked, { bypassCSP: true });
  let all = "";
  for (const path of job.pages) {
    await page.goto(job.marked + path);
    const hints = await page.locator("[title]").evaluateAll((each) => each.map(({ title }) => title));
    all += [await page.locator("body").textContent(), ...hints].join("\n");
    assert.equal(await page.locator("body script, img, [onerror]").count(), 0);
  }
  for (const shown of job.shown) {
    assert(all.includes(shown) || all.includes(JSON.stringify(shown)), `missing: ${shown}`);
  }
  assert(!all.includes(job.sealed));
  await open(job.pictured, { viewport: { width: 1280, height: 940 } });
  await photograph("dashboard", false);
  const ran = await page.evaluate(() => {
    document.body.append(Object.assign(document.createElement("script"), { textContent: "window.ran = true" }));
    return window.ran === true;
  });
  assert.equal(ran, false);
  console.log(`${job.shown.length} texts with markup are text; the policy stops a script put into the page`);
}

try {
  await findTheThirdPlayer();
  await agreeWithTheJournal();
  await readTheFrontPage();
  await openWhatIsLinked();
  await followTheGame();
  await readWrittenQuests();
  await narrowAndChinese();
  await replaceTheDatabase();
  await markupStaysText();
  assert.deepEqual(faults, []);
} finally {
  await browser.close();
}
