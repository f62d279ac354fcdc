// Shows a draft and takes the player's answer. Text only ever goes into textContent.
const FIRST_PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 30_000;
const PATIENCE_MS = 10_000;
const element = (id) => document.getElementById(id);
const { version, words, labels } = JSON.parse(element("settings").textContent);
const filled = (key, values) => words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
const number = (value) => value.toLocaleString(words.language);
const label = (kind, id) => (Object.hasOwn(labels[kind], id) ? labels[kind][id] : id);
const item = (line) => `${label("items", line.item_name)} ×${number(line.count)}`;
const write = (id, text) => (element(id).textContent = text);
const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
let draft; // the offer that is shown, while it may still be open
let isOnScreen = true;

function list(id, texts) {
  const entry = (textContent) => Object.assign(document.createElement("li"), { textContent });
  element(id).replaceChildren(...texts.map(entry));
}

function allowAnswer(allowed) {
  element("accept").disabled = element("decline").disabled = !allowed;
}

function stepInWords({ action, target, count, difficulty }) {
  const isGoods = action === "hand_in" || action === "show";
  const what = isGoods || count > 1 ? item({ item_name: target, count }) : target;
  const text = label("actions", action).replace("{target}", () => what);
  return difficulty ? filled("graded", { text, difficulty: label("labels", difficulty) }) : text;
}

function objectives(terms) {
  const { finish_npc: npc, quest_object: thing } = terms;
  const end = thing ? (thing.found_at ? "find_and_bring" : "bring") : "report";
  return [...(terms.steps ?? []).map(stepInWords), filled(end, { ...thing, npc })];
}

function duration(minutes) {
  const parts = { day: Math.floor(minutes / 1440), hour: Math.floor(minutes / 60) % 24, minute: minutes % 60 };
  const inWords = ([unit, count]) => count.toLocaleString(words.language, { style: "unit", unit, unitDisplay: "long" });
  return Object.entries(parts).filter(([, count]) => count).map(inWords).join(" ");
}

function draw({ terms, reward_history: history, bargain_remaining: count }) {
  write("title", terms.title);
  write("byline", filled("byline", { kind: label("labels", terms.task_type), npc: terms.get_npc }));
  write("order", terms.in_order ? words.in_order : words.objectives);
  element("objectives").className = terms.in_order ? "ordered" : "";
  list("objectives", objectives(terms));
  write("deadline", terms.deadline_minutes ? filled("deadline", { time: duration(terms.deadline_minutes) }) : "");
  element("paying").hidden = !terms.rewards.length;
  list("rewards", terms.rewards.map(item));
  element("choosing").hidden = !terms.reward_choices;
  list("choices", (terms.reward_choices ?? []).map(item));
  list("history", history.map(number));
  write("changes", count ? filled("changes_left", { count }) : words.last_offer);
}

// The budget, the ceiling and which limit was broken are the NPC's secrets, and are not shown.
function whyNoOffer({ status, clarify }) {
  if (clarify?.missing.some(({ key }) => key === "npc")) return words.no_npc;
  return words[status] ?? words.no_offer;
}

function show(reply) {
  // A refused change leaves its draft standing. Where the draft itself was not found, or is not
  // this conversation's, pending_draft is a hint to the model and may be another NPC's offer.
  const standing = reply.status === "no_pending_draft" ? undefined : reply.pending_draft;
  draft = reply.terms ? reply : standing;
  element("card").hidden = !draft;
  element("card").classList.remove("retired");
  write("status", reply.terms ? "" : whyNoOffer(reply));
  if (!draft) return;
  draw(draft);
  allowAnswer(true);
  watch(draft);
}

function retire(reason) {
  draft = undefined;
  allowAnswer(false);
  element("card").classList.add("retired");
  write("changes", "");
  write("status", words[reason]);
}

// The reply, or {} where the client passes no call on, or no answer comes.
async function callTool(name, args) {
  if (!(await capabilities)?.serverTools) return {};
  const reply = request("tools/call", { name, arguments: args }).then(replyIn, () => ({}));
  return Promise.race([reply, wait(PATIENCE_MS).then(() => ({}))]);
}

// Retires the card if the server says that these very terms are no longer on offer.
async function check(shown) {
  const { status, draft: now } = await callTool("list_tasks", { draft_id: shown.draft_id });
  if (status !== "ok" || draft !== shown) return;
  if (!now) retire("gone");
  else if (now.seal !== shown.seal) retire("outdated");
  else if (now.status !== "pending") retire(now.status);
}

// Checks at once, then ever less often while the card can be seen, whether or not a check fails.
async function watch(shown) {
  for (let pause = FIRST_PAUSE_MS; draft === shown; pause = Math.min(pause * 1.2, LONGEST_PAUSE_MS)) {
    if (isOnScreen && !document.hidden) await check(shown);
    await wait(pause);
  }
}

const naming = (shown) => ({ draft: shown.draft_id, seal: shown.seal, value: shown.reward_value });

async function tellChat(shown, message, outcome) {
  const text = filled(message, naming(shown));
  const sent = await sendMessage(text);
  if (draft !== shown) return;
  write("status", sent ? words[outcome] : filled("say_it", { words: text }));
  allowAnswer(!sent);
}

// Only the model can confirm, because it writes the quest's description and dialogue.
const accept = (shown) => tellChat(shown, "i_accept", "accepted");

async function decline(shown) {
  const reply = await callTool("cancel_agent_task", { draft_id: shown.draft_id, seal: shown.seal });
  if (reply.status === "cancelled") {
    retire("cancelled");
    await sendMessage(filled("i_cancelled", naming(shown)));
  } else if (reply.status === "state_conflict") {
    retire("outdated");
  } else if (reply.status === "no_pending_draft") {
    retire("no_pending_draft");
  } else {
    await tellChat(shown, "i_decline", "declined");
  }
}

for (const [id, answer] of Object.entries({ accept, decline })) {
  element(id).addEventListener("click", async () => {
    const shown = draft;
    allowAnswer(false);
    await check(shown);
    if (draft === shown) await answer(shown);
  });
}
for (const each of document.querySelectorAll("[data-word]")) each.textContent = words[each.dataset.word];
new IntersectionObserver((changes) => (isOnScreen = changes.at(-1).isIntersecting)).observe(document.body);
const capabilities = connect(
  { name: "npc-tasks-quest-card", version },
  {
    "ui/notifications/tool-result": (result) => show(replyIn(result)),
    "ui/notifications/tool-cancelled": () => show({}),
  },
);
