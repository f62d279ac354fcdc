// Opens every tool's form in the Inspector's page, then publishes a quest by typing and clicking.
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
  return page.getByRole("main").innerText();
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
  await page.getByText("Tools", { exact: true }).click();
  await button("Close monitoring sidebar").click();
  for (const tool of job.tools) {
    await open(tool.name);
    await checkControls(tool.inputSchema, tool.name);
    await photograph(tool.name);
  }
  console.log(`Chromium ${browser.version()}: ${job.tools.length} forms have all their controls`);

  await open("talk_to_npc");
  await field("npc").fill(job.npc);
  await submit("talk", "ok");

  await open("draft_agent_task");
  await choose("task_type", "greet");
  await field("title").fill("Say hello");
  await add("rewards", { item_name: "gold", count: "15000" });
  const [, draft] = (await submit("draft", "draft_created")).match(/"draft_id": ?"([^"]+)"/);

  await open("update_task_draft");
  await field("draft_id").fill(draft);
  await add("rewards", { item_name: "gold", count: "17000" });
  await submit("update", "draft_updated");

  await open("confirm_agent_task");
  await field("draft_id").fill(draft);
  await field("title").fill("Say hello");
  await field("description").fill("As agreed.");
  for (const list of ["get_dialogue", "finish_dialogue"]) {
    await add(list, { name: job.npc, title: "Captain", text: `Well met (${list}).` });
    await add(list, { name: "$PC", title: "$PC_TITLE", text: "Yes." });
  }
  await submit("confirm", "confirmed");

  // world_time_advance is left alone: its required field must not block the form.
  await open("dice_checks");
  await add("checks", { player: "player", attribute: "str" });
  assert.doesNotMatch(await submit("dice", "ok"), /"rejected"/);
} catch (error) {
  await photograph("failure");
  console.error((await page.getByRole("main").ariaSnapshot()).slice(-2000));
  throw error;
} finally {
  await browser.close();
}
