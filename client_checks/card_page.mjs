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
  await host("show", "draft_agent_task", { task_type: "greet", title: "Hello", ...gold(1) });
  await status(/No NPC has been chosen|还没有选定 NPC/);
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

async function isRetired(words) {
  await status(words);
  assert.ok((await button("Accept").isDisabled()) && (await button("Decline").isDisabled()));
}

async function refused(tool, args, words) {
  const reply = await host("show", tool, args);
  await status(words);
  assert.ok(await button("Accept").isHidden());
  return reply;
}

// Without scrolling to it, which would give the card the time to notice a change.
const pressUnseen = (name) => button(name).evaluate((each) => each.disabled ? Promise.reject(new Error("Not live.")) : each.click());

// The server's own pay for these terms.
async function priced(terms) {
  const refusal = await call("draft_agent_task", { ...terms, ...gold(9_000_000) });
  assert.ok(refusal.suggestion, JSON.stringify(refusal));
  return refusal.suggestion;
}

function handshake({ draft_id, terms }) {
  const lines = (text) => [{ name: NPC, title: "", text: `${text} ${draft_id}.` }, { name: "$PC", title: "", text: "Yes." }];
  return { draft_id, title: terms.title, description: "As agreed.", get_dialogue: lines("Take"), finish_dialogue: lines("Done with") };
}

async function haggleAndAccept() {
  const steps = [{ action: "defeat", target: "Pier Gull", count: 5 }, { action: "hand_in", target: "Gull Eggs", count: 2 }];
  const terms = { task_type: "story", title: "Eggs for the night watch", steps, in_order: true, deadline_minutes: 2940 };
  const reward_choices = [{ item_name: "Kelp Bandage", count: 2 }, { item_name: "skill_points", count: 1 }];
  const { rewards, ...fair } = await priced({ ...terms, reward_choices });
  const low = Math.round(rewards[0].count * 0.8);
  const { draft_id, bargain_ceiling, reward_value } = await show("draft_agent_task", { ...fair, ...gold(low) });
  const room = bargain_ceiling - reward_value;
  const asking = (more) => ({ draft_id, modify_fields: gold(low + more) });
  await show("update_task_draft", asking(900_000));
  await status("Those terms cannot be offered");
  assert.deepEqual(await texts("#rewards li"), [`gold ×${low.toLocaleString("en")}`]);
  assert.ok(await button("Accept").isEnabled());
  await show("update_task_draft", asking(Math.round(room / 2)), { textOnly: true });
  assert.deepEqual(await texts("#changes"), ["Changes left: 1"]);
  const { reward_history } = await show("update_task_draft", asking(room));
  assert.deepEqual(await texts("#history li"), reward_history.map((value) => value.toLocaleString("en")));
  assert.deepEqual(await texts("#order, #objectives li, #deadline, #rewards li, #choices li, #changes"), [
    ...["To do, in this order", "Defeat Pier Gull ×5", "Hand in Gull Eggs ×2", `Talk to ${NPC}`],
    ...["Within 2 days 1 hour of game time", `gold ×${(low + room).toLocaleString("en")}`],
    ...["Kelp Bandage ×2", "skill points ×1", "Final offer"],
  ]);
  await bothThemes();
  const { pending_draft } = await show("update_task_draft", asking(1));
  await status("The haggling is over");
  await button("Accept").dblclick();
  await status("Your yes");
  await heard(`I accept ${draft_id}, seal ${pending_draft.seal}, at a reward value of ${bargain_ceiling}.`);
  assert.equal(await pending(), draft_id);
  await call("confirm_agent_task", handshake(pending_draft));
  await isRetired("Confirmed");
  console.log("a haggle shows steps, choices, the deadline and each value; accept sends one message");
}

async function outdated(offer) {
  const raise = ({ draft_id, bargain_ceiling }) => ({ draft_id, modify_fields: gold(bargain_ceiling) });
  const eggs = (count) => ({ finish_submit_items: [{ item_name: "Gull Eggs", count }] });
  const few = await show("draft_agent_task", await priced({ task_type: "gather", title: "Eggs", ...eggs(2) }));
  const more = await host("callUnseen", "update_task_draft", { draft_id: few.draft_id, modify_fields: eggs(3) });
  assert.deepEqual([more.version, more.reward_value], [2, few.reward_value], JSON.stringify(more));
  await pressUnseen("Accept");
  await isRetired("Outdated");
  assert.deepEqual(await page.evaluate(() => window.host.messages), []);

  const lower = await show("draft_agent_task", offer);
  assert.equal((await host("callUnseen", "update_task_draft", raise(lower))).version, 2);
  await pressUnseen("Decline");
  await isRetired("Outdated");
  assert.equal(await pending(), lower.draft_id);
  assert.deepEqual(await page.evaluate(() => window.host.messages), []);
  console.log("on an outdated card, accept sends nothing and decline leaves the better offer alone");

  await call("update_task_draft", raise(await show("draft_agent_task", offer)));
  await isRetired("the terms have changed");
  await show("draft_agent_task", offer);
  await call("draft_agent_task", offer);
  await isRetired("a newer offer has replaced");
  const { draft_id } = await show("draft_agent_task", offer);
  await call("cancel_agent_task", { draft_id });
  await isRetired("Cancelled");
  console.log("a changed, replaced, cancelled or confirmed offer retires its card unasked");

  await call("talk_to_npc", { npc: "Pip" });
  await call("draft_agent_task", await suggested("greet", "Hello"));
  const { pending_draft } = await refused("update_task_draft", { draft_id, modify_fields: gold(1) }, "not open");
  assert.equal(pending_draft.terms.get_npc, "Pip");
  await call("talk_to_npc", { npc: NPC });
  console.log("a refusal says why, and never shows another NPC's offer");
}

// Hands the card a reply that this server never gave, as a chat from another game would.
async function fromAnotherGame(offer) {
  const other = await call("draft_agent_task", offer);
  const old = await show("draft_agent_task", offer, { changes: { draft_id: other.draft_id, seal: "0ldc4rd0" } });
  await isRetired("the terms have changed");
  await show("draft_agent_task", offer, { changes: { draft_id: "draft-9999" } });
  await isRetired("no such offer");
  await show("draft_agent_task", offer, { changes: { terms: { ...old.terms, rewards: [], reward_choices: old.terms.rewards } } });
  assert.ok((await card.locator("#paying").isHidden()) && (await card.locator("#choosing").isVisible()));
  console.log("a card from another game retires, and pay that is all a choice has no empty heading");

  let failed;
  const failure = new Promise((resolve) => (failed = resolve));
  const { draft_id } = await show("draft_agent_task", offer);
  await page.route("**/mcp", (route) => route.abort().then(failed), { times: 1 });
  await failure;
  await call("cancel_agent_task", { draft_id });
  await isRetired("Cancelled");
  console.log("a card goes on watching after a check has failed");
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
  await isRetired("Cancelled");
  console.log("decline cancels the draft");
}

async function lesserHosts(offer) {
  const first = await show("draft_agent_task", offer, { toolCalls: false });
  await button("Decline").click();
  await heard(`I decline ${first.draft_id}, seal ${first.seal}.`);
  const second = await show("draft_agent_task", offer, { takesMessages: false });
  await button("Accept").click();
  await status(`Say in the chat: I accept ${second.draft_id}`);
  assert.ok(await button("Accept").isEnabled());
  console.log("a host that passes on no tool call or no message still leaves a way to answer");
}

async function markupStaysText(taskType, field, verb) {
  const marked = (name) => name + job.markup;
  const offer = await suggested(taskType, "标题");
  const { terms } = await call("draft_agent_task", offer);
  // The server refuses such a title, so it is put into the reply.
  const draft = await show("draft_agent_task", offer, { changes: { terms: { ...terms, title: marked("标题") } } });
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
  await heard(`我接受 ${draft.draft_id}（seal ${draft.seal}），奖励价值 ${draft.reward_value}。`);
}

try {
  await meet(job.plain, NPC);
  const offer = await suggested("clear_stage", "Clear the way");
  await haggleAndAccept();
  await outdated(offer);
  await fromAnotherGame(offer);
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
