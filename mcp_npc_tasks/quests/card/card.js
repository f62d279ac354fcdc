// Shows a draft and takes the player's answer. Text only ever goes into textContent.
const element = (id) => document.getElementById(id);
const { version, words } = JSON.parse(element("settings").textContent);
const say = (key, values) => words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
const number = (value) => value.toLocaleString(words.language);
const item = (line) => `${line.item_name} ×${number(line.count)}`;
const write = (id, text) => (element(id).textContent = text);
let draft;

function list(id, texts) {
  const entry = (textContent) => Object.assign(document.createElement("li"), { textContent });
  element(id).replaceChildren(...texts.map(entry));
}

function allowAnswer(allowed) {
  element("accept").disabled = element("decline").disabled = !allowed;
}

function objectives(terms) {
  const clear = ({ stage_name: stage, difficulty }) => say("clear", { stage, difficulty });
  return [
    ...terms.finish_requirements.map(clear),
    ...terms.finish_submit_items.map((line) => say("hand_in", { item: item(line) })),
    ...terms.finish_contain_items.map((line) => say("show", { item: item(line) })),
    say("talk", { npc: terms.finish_npc }),
  ];
}

// The budget, the ceiling and a refusal's reasons are the NPC's secrets, and are not shown.
function show(reply) {
  draft = reply.terms ? reply : reply.pending_draft;
  element("card").hidden = !draft;
  write("status", reply.terms ? "" : words.no_offer);
  if (!draft) return;
  const { terms, bargain_remaining: count } = draft;
  write("title", terms.title);
  write("byline", say("byline", { kind: terms.task_type.replaceAll("_", " "), npc: terms.get_npc }));
  list("objectives", objectives(terms));
  list("rewards", terms.rewards.map(item));
  list("history", draft.reward_history.map(number));
  write("changes", count ? say("changes_left", { count }) : words.last_offer);
  allowAnswer(true);
}

async function answer(message, outcome) {
  const text = say(message, { draft: draft.draft_id, value: draft.reward_value });
  const sent = await sendMessage(text);
  write("status", sent ? words[outcome] : say("say_it", { words: text }));
  allowAnswer(!sent);
}

// Only the model can confirm, because it writes the quest's description and dialogue.
function accept() {
  allowAnswer(false);
  return answer("i_accept", "accepted");
}

async function decline() {
  allowAnswer(false);
  const call = { name: "cancel_agent_task", arguments: { draft_id: draft.draft_id } };
  const callable = (await capabilities)?.serverTools;
  const reply = callable ? await request("tools/call", call).then(replyIn, () => ({})) : {};
  if (reply.status === "cancelled") {
    write("status", words.cancelled);
    await sendMessage(say("i_cancelled", { draft: draft.draft_id }));
  } else if (reply.status === "no_pending_draft") {
    write("status", reply.message);
  } else {
    await answer("i_decline", "declined");
  }
}

for (const label of document.querySelectorAll("[data-word]")) {
  label.textContent = words[label.dataset.word];
}
element("accept").addEventListener("click", accept);
element("decline").addEventListener("click", decline);
const capabilities = connect(
  { name: "npc-tasks-quest-card", version },
  {
    "ui/notifications/tool-result": (result) => show(replyIn(result)),
    "ui/notifications/tool-cancelled": () => show({}),
  },
);
