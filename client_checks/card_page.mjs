// Plays offers through the quest card by clicking. card.py sends the job as JSON on stdin.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { json } from "node:stream/consumers";

const NPC = "Captain Marrow";
const job = await json(process.stdin);
const require = createRequire(import.meta.url);
const [hostScript] = require(job.esbuild).buildSync({
  entryPoints: [join(import.meta.dirname, "card_host.mjs")],
  nodePaths: [job.modules],
  bundle: true,
  write: false,
}).outputFiles;
const browser = await require(job.playwright).chromium.launch({ executablePath: job.browser });
const page = await browser.newPage({ viewport: { width: 480, height: 900 } });
page.setDefaultTimeout(60_000);
const faults = [];
page.on("pageerror", (error) => faults.push(error.message));
page.on("console", (line) => /Security Policy|sandbox/.test(line.text()) && faults.push(line.text()));
// The host's page stands at the server's own address, so that it may call /mcp.
await page.route("**/*", (route) => {
  const url = new URL(route.request().url());
  const ours = [job.plain, job.marked].includes(url.origin);
  if (ours && url.pathname === "/mcp") return route.continue();
  if (ours && url.pathname === "/") return route.fulfill({ contentType: "text/html", body: "<!doctype html><body style='margin: 0; padding: 12px'>" });
  faults.push(`A request for ${url}`);
  return route.abort();
});

const card = page.frameLocator("iframe");
const host = (name, ...args) => page.evaluate(([name, args]) => window.host[name](...args), [name, args]);
const call = async (tool, args) => (await host("call", tool, args)).structuredContent;
const texts = (selector) => card.locator(selector).allTextContents();
const button = (name) => card.getByRole("button", { name, exact: true });
const status = (text) => card.getByRole("status").filter({ hasText: text }).waitFor();
const pending = async () => (await call("talk_to_npc", { npc: NPC })).pending_draft?.draft_id;
const photograph = (name) => page.locator("body").screenshot({ path: join(job.pictures, `${name}.png`) });
const gold = (count) => ({ rewards: [{ item_name: "gold", count }] });

async function meet(url, npc) {
  await page.goto(url);
  await page.addScriptTag({ content: hostScript.text });
  await call("talk_to_npc", { npc });
}

async function suggested(task_type, title) {
  const context = await call("prepare_task_context", { task_type, reward_types: { regular: ["gold"] } });
  assert.ok(context.suggested_draft, JSON.stringify(context));
  return { ...context.suggested_draft, title };
}

async function show(tool, args, options) {
  const reply = await host("show", tool, args, options);
  assert.ok(reply.terms ?? reply.pending_draft, JSON.stringify(reply));
  await card.locator("#card").waitFor();
  const height = await card.locator("html").evaluate((root) => Math.ceil(root.getBoundingClientRect().height));
  await page.waitForFunction((height) => document.querySelector("iframe").clientHeight === height, height);
  return reply;
}

async function heard(words) {
  await page.waitForFunction(() => window.host.messages.length);
  assert.deepEqual(await page.evaluate(() => window.host.messages), [words]);
}

async function haggleAndAccept(offer) {
  const { draft_id } = await show("draft_agent_task", offer);
  const asking = (count) => ({ draft_id, modify_fields: gold(count) });
  await host("show", "update_task_draft", asking(900_000));
  await status("No new offer.");
  assert.ok(await button("Accept").isHidden());
  await show("update_task_draft", asking(33_000), { textOnly: true });
  assert.deepEqual(await texts("#changes"), ["Changes left: 1"]);
  await show("update_task_draft", asking(34_500));
  assert.deepEqual(await texts("#history li"), ["30,000", "33,000", "34,500"]);
  assert.deepEqual(await texts("#rewards li, #changes"), ["gold ×34,500", "Final offer"]);
  await bothThemes();
  assert.equal((await show("update_task_draft", asking(35_000))).status, "bargain_limit_exceeded");
  await button("Accept").dblclick();
  await status("Your yes");
  await heard(`I accept ${draft_id} at a reward value of 34500.`);
  assert.equal(await pending(), draft_id);
  console.log("a haggle shows each value; accept sends one message and publishes nothing");
}

async function bothThemes() {
  const paper = () => card.locator("#card").evaluate((box) => getComputedStyle(box).backgroundColor);
  const light = await paper();
  await photograph("card");
  await host("setTheme", "dark");
  await card.locator("html[style*=dark]").waitFor();
  assert.notEqual(await paper(), light);
  await photograph("card-dark");
  await host("setTheme", "light");
  console.log("the card follows the host's theme, and the frame the card's height");
}

async function decline(offer) {
  const { draft_id } = await show("draft_agent_task", offer);
  await button("Decline").click();
  await heard(`I declined ${draft_id}. It is already cancelled.`);
  assert.equal(await pending(), undefined);
  assert.ok(await button("Accept").isDisabled());

  await show("draft_agent_task", offer);
  const newer = await call("draft_agent_task", offer);
  await button("Decline").click();
  await status("is not a pending draft");
  assert.equal(await pending(), newer.draft_id);
  console.log("decline cancels the draft, and an outdated card leaves a newer draft alone");
}

async function lesserHosts(offer) {
  const first = await show("draft_agent_task", offer, { toolCalls: false });
  await button("Decline").click();
  await heard(`I decline ${first.draft_id}.`);
  const second = await show("draft_agent_task", offer, { takesMessages: false });
  await button("Accept").click();
  await status(`Say in the chat: I accept ${second.draft_id}`);
  assert.ok(await button("Accept").isEnabled());
  console.log("a host that passes on no tool call or no message still leaves a way to answer");
}

async function markupStaysText(taskType, field, verb) {
  const marked = (name) => name + job.markup;
  const draft = await show("draft_agent_task", await suggested(taskType, marked("标题")));
  const { terms } = draft;
  assert.ok(terms.task_type.endsWith(job.markup));
  assert.deepEqual(await texts("#title, #byline, #objectives li, #rewards li"), [
    marked("标题"),
    `${terms.task_type} · 向${marked("铁匠")}接取`,
    `通关${marked("矿洞")}（${marked("简单")}）`,
    `${verb}${marked("矿石")} ×${terms[field][0].count}`,
    `找${marked("铁匠")}交谈`,
    `${marked("铜钱")} ×${terms.rewards[0].count.toLocaleString("zh")}`,
  ]);
  assert.equal(await card.locator("img, #card script").count(), 0);
  assert.ok(await card.locator("html").evaluate((root) => root.scrollWidth <= root.clientWidth));
  await photograph("card-markup");
  await button("接受").click();
  await heard(`我接受 ${draft.draft_id}，奖励价值 ${draft.reward_value}。`);
}

try {
  await meet(job.plain, NPC);
  const offer = { ...(await suggested("clear_stage", "Clear the way")), ...gold(30_000) };
  await haggleAndAccept(offer);
  await decline(offer);
  await lesserHosts(offer);
  await page.setViewportSize({ width: 320, height: 900 });
  await meet(job.marked, `铁匠${job.markup}`);
  await markupStaysText("clear_and_gather", "finish_submit_items", "上交");
  await markupStaysText("clear_and_hold", "finish_contain_items", "出示");
  assert.deepEqual(faults, []);
  console.log("in Chinese, 320 px wide, markup in every name stays text and nothing is loaded");
} finally {
  await browser.close();
}
