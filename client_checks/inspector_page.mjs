// Opens every tool's form in the Inspector's page, then follows docs/clients.md to a payout.
// inspector.py sends the job as JSON on stdin.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { json } from "node:stream/consumers";

const job = await json(process.stdin);
const { chromium } = createRequire(import.meta.url)(job.playwright);
const browser = await chromium.launch({ executablePath: job.browser });
const page = await browser.newPage({ viewport: { width: 1400, height: 1300 } });
page.setDefaultTimeout(60_000);
// The page asks for web fonts. Nothing may leave the machine.
await page.route((url) => url.hostname !== new URL(job.url).hostname, (route) => route.abort());

const button = (name) => page.getByRole("button", { name, exact: true });
const field = (name) => page.getByRole("textbox", { name, exact: true });
const tab = (name) => page.getByText(name, { exact: true }).first().click();
const photograph = (name) => page.screenshot({ path: join(job.pictures, `${name}.png`) });

async function open(tool) {
  await button(tool).click();
  await button("Execute Tool").waitFor();
}

async function choose(name, option) {
  await field(name).click();
  await page.getByRole("option", { name: option, exact: true }).click();
}

async function add(list, entry) {
  await button(`Add item to ${list}`).click();
  for (const [key, value] of Object.entries(entry)) await field(key).last().fill(value);
}

async function submit(picture, status) {
  await photograph(`${picture}-filled`);
  await button("Execute Tool").click();
  await page.getByText(new RegExp(`"status": ?"${status}"`)).first().waitFor();
  await photograph(`${picture}-reply`);
  const shown = await page.locator(".ace_editor:visible").evaluateAll((all) => all.map((each) => each.env.editor.getValue()));
  return JSON.parse(shown.find((text) => text.includes('"next"')));
}

async function editAsJson(on) {
  await page.getByRole("switch", { name: "Edit as JSON" }).setChecked(on, { force: true });
}

async function paste(args) {
  await editAsJson(true);
  await page.locator(".ace_editor:visible").first().click();
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.insertText(JSON.stringify(args));
}

async function cardFrame() {
  const card = page.frameLocator("iframe").frameLocator("iframe");
  await card.locator("#card").waitFor();
  return card;
}

// A control of its own for each argument. Only a list of plain values may be a JSON editor.
async function checkControls(schema, path) {
  for (const [key, child] of Object.entries(schema.properties)) {
    if (child.type === "object") {
      await checkControls(child, `${path}.${key}`);
      continue;
    }
    const editor = child.items && child.items.type !== "object" && !child.items.enum;
    const control = field(editor ? new RegExp(`^${key}\\b`) : key)
      .or(button(`Add item to ${key}`))
      .or(page.getByRole("checkbox", { name: key }));
    assert(await control.count(), `${path}.${key} has no control`);
  }
}

try {
  await page.goto(job.url);
  await page.getByRole("switch", { name: /^Connect/ }).click({ force: true });
  await tab("Tools");
  await button("Close monitoring sidebar").click();
  for (const tool of job.tools) {
    await open(tool.name);
    await checkControls(tool.inputSchema, tool.name);
    await photograph(tool.name);
  }
  console.log(`Chromium ${browser.version()}: ${job.tools.length} forms have all their controls`);

  await open("talk_to_npc");
  await field("npc").fill("Pip");
  await submit("talk", "ok");

  await open("prepare_task_context");
  await choose("task_type", "hunt");
  const { suggested_draft: offer } = await submit("prepare", "ok");

  await open("draft_agent_task");
  await paste(offer);
  const { draft_id, bargain_ceiling } = await submit("draft", "draft_created");

  await tab("Apps");
  await page.getByText("update_task_draft", { exact: true }).first().click();
  await paste({ draft_id, modify_fields: { rewards: [{ item_name: "gold", count: bargain_ceiling }] } });
  await button("Open App").click();
  const card = await cardFrame();
  await card.getByText(`gold ×${bargain_ceiling.toLocaleString("en")}`).waitFor();
  await card.getByRole("button", { name: "Accept" }).click();
  await card.getByText("Your yes is with the chat").waitFor();
  await photograph("apps");
  await page.getByText(`I accept ${draft_id}, seal `).first().waitFor();
  console.log("a pasted draft is raised in the Apps tab, and accepted on its card");

  await tab("Tools");
  await open("confirm_agent_task");
  await paste(job.confirmation);
  const { task_id } = await submit("confirm", "confirmed");

  await open("report_progress");
  await paste({ event_id: "1", did: offer.steps });
  await submit("report", "ok");

  await open("turn_in_task");
  await paste({ task_id });
  await submit("turn-in", "completed");

  await open("get_journal");
  assert.equal((await submit("journal", "ok")).purse.gold, bargain_ceiling);
  console.log("the steps in the docs end with the quest's gold in the purse");

  // world_time_advance is left alone: its required field must not block the form.
  await open("dice_checks");
  await editAsJson(false);
  await add("checks", { player: "player", attribute: "str" });
  assert.equal((await submit("dice", "ok")).rejected, undefined);
} catch (error) {
  await photograph("failure");
  console.error((await page.getByRole("main").ariaSnapshot()).slice(-2000));
  throw error;
} finally {
  await browser.close();
}
