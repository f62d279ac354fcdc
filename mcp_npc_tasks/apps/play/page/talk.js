// A conversation: one reply of converse, drawn. And the NPC's shop.
import { portrait } from "./art.js";
import { act, button, chips, landing, stepWords } from "./controls.js";
import { el } from "./dom.js";
import * as game from "./game.js";
import { goods, money, words, world } from "./words.js";

const { state } = game;
const LONGEST_TEXT = 500;
const unsent = new Map(); // by NPC. It outlasts a redrawing, and a turn that fails
const MOODS = { task_confirmed: "glad", task_completed: "glad", draft_cancelled: "sour", task_abandoned: "sour" };
const FOR_GOOD = ["give_up", "betray"];

export function talkPanel() {
  const { npc, title, affinity_level, history, offer, happened, hand_in } = state.talk;
  const about = state.cast.find(({ name }) => name === npc)?.about;
  const paid = happened.find(({ event }) => event === "task_completed");
  return el(
    "section.panel",
    { "aria-label": npc },
    el(
      "header",
      el("div.face", portrait(npc, MOODS[happened.at(-1)?.event])),
      el("div.who", el("h2", npc), el("p", [title, affinity_level].filter(Boolean).join(" · "))),
      button(".quiet", "leave", game.leave, words.leave),
    ),
    el(
      "div.talk",
      el("div.log", { tabindex: 0, role: "group", "aria-label": npc }, el("p.about", about), history.map(exchange)),
      offer && offerCard(offer),
      paid && paidCard(paid),
      hand_in && el("div.card", el("h3", hand_in.title), el("p", words.gamePays)),
    ),
    game.isAway(npc)
      ? el("p.hint.landing", landing("away"), words.away(npc))
      : [choiceButtons(), typing(npc), shop(state.table?.shops.find((each) => each.npc === npc))],
    ["secrets", "news", "notes"].map(remembered),
  );
}

function choiceButtons() {
  const { choices, offer } = state.talk;
  const buttons = choices.map(({ choice, label, act, task_id }, index) => {
    const say = () => game.say(label, choice);
    const key = `choice:${task_id ? choice : act}`;
    if (FOR_GOOD.includes(act)) return button(".grave", key, () => game.askFirst(label, label, say), label);
    // No ending is favoured over another.
    return button(act === "turn_in" || !index ? ".main" : "", key, say, label);
  });
  // This keeps the place and the focus of the button, so that no other slides into either.
  if (offer && !choices.some(({ act }) => act === "haggle")) {
    const spent = el("p.hint", landing("choice:haggle"), words.lastOffer);
    buttons.splice(choices.findIndex(({ act }) => act === "accept") + 1, 0, spent);
  }
  return el("div.choices.landing", landing("choices"), buttons);
}

function remembered(kind) {
  const texts = state.talk[kind];
  return texts && el("details.memory", { id: kind }, el("summary", words[kind]), texts.map((text) => el("p.tale", text)));
}

function paidCard({ title, rewards, debt_repaid }) {
  const debt = debt_repaid ? el("p.hint", words.debtPaid(money(debt_repaid))) : null;
  return el("div.card.paid", el("p.eyebrow", words.paid), el("h3", title), chips("", rewards), debt);
}

function exchange({ text, speech }) {
  // After the line in character comes the server's own statement of what was done.
  const [line, ...statement] = speech.split("\n");
  return el(
    "div.said",
    text && el("p.mine", el("span.unseen", `${words.you}: `), text),
    el("p.speech", line, statement.length > 0 && el("small", statement.join("\n"))),
  );
}

function offerCard({ terms, reward_value, reward_history: [opening] }) {
  const step = ({ action, target, count, difficulty }) =>
    el("li", stepWords(action, target, difficulty), count > 1 && ` ×${count}`);
  const lines = (action, list) => list.map((line) => ({ action, target: line.item_name, count: line.count }));
  const steps = terms.steps ?? [
    ...terms.finish_requirements.map((each) => ({ ...each, action: "clear", target: each.stage_name })),
    ...lines("hand_in", terms.finish_submit_items),
    ...lines("show", terms.finish_contain_items),
  ];
  const raise = opening && Math.round((reward_value / opening - 1) * 100);
  return el(
    "div.card.offer",
    el("p.eyebrow", words.offer, raise > 0 && el("span.badge", words.raised(raise))),
    el("h3", terms.title),
    terms.in_order && el("p.hint", words.inOrder),
    el(
      "ol",
      steps.map(step),
      terms.quest_object && el("li", words.carry(terms.quest_object.name)),
      el("li", words.reportTo(terms.finish_npc)),
    ),
    terms.deadline_minutes ? el("p.hint", words.timeLeft(terms.deadline_minutes)) : null,
    chips(words.pays, terms.rewards),
    chips(words.oneOf, terms.reward_choices),
  );
}

function typing(npc) {
  const input = el("input", {
    "data-key": "text",
    "aria-label": words.saySomething,
    placeholder: words.saySomething,
    maxlength: LONGEST_TEXT,
    autocomplete: "off",
    value: unsent.get(npc),
    oninput: () => unsent.set(npc, input.value),
  });
  function onsubmit(event) {
    event.preventDefault();
    const text = input.value;
    if (!text.trim()) return;
    act(async () => {
      await game.say(text);
      if (unsent.get(npc) === text) unsent.delete(npc);
      const { voice, happened, refused } = state.talk;
      if (world.model_seconds && voice === "stock" && !happened.length && !refused) state.news.push(words.stockAnswer);
    });
  }
  const hint = !world.model_seconds && el("p.hint", words.needsModel);
  return el("form.typing", { onsubmit }, input, el("button", { "data-key": "send" }, words.send), hint);
}

function shop(stock) {
  if (!stock || !state.tools.settle_purchase) return null;
  const { purse, inventory } = state.journal;
  const forSale = inventory.filter(({ item_name }) => state.table.sellable?.includes(item_name));

  function ware([name, price]) {
    const buy = button("", `buy:${name}`, () => game.buy(name, price, world.gold), money(price));
    const about = button(".link", `about:${name}`, () => game.examine(name), name);
    buy.ariaLabel = `${words.buy(name)}: ${money(price)}`;
    buy.disabled = price > purse[world.gold];
    return el("li", landing(`ware:${name}`), el("span", about, el("small", stock.adds?.[name])), buy);
  }

  function possession(line) {
    const { item_name } = line;
    const deal = ({ count, total }) =>
      button(".main", `sell:${count}:${item_name}`, () => game.sell(item_name, { count, total }), words.sellFor(count, money(total)));
    // The offers open below the button, so that a second click on it sells nothing.
    const deals = state.sale?.item_name === item_name && el("div.deals", state.sale.offers.map(deal));
    const quote = button("", `quote:${item_name}`, () => game.quote(line), words.sell);
    return el("li", landing(`held:${item_name}`), el("span", goods(line)), quote, deals);
  }

  return el(
    "details.shop",
    { id: "shop", ...landing("shop") },
    el("summary", words.shop),
    el("ul.wares", Object.entries(stock.prices).map(ware)),
    state.tools.haggle_in_shop && button("", "haggle", game.haggle, words.haggle),
    forSale.length > 0 && [el("h3.eyebrow", words.pack), el("ul.wares", forSale.map(possession))],
  );
}
