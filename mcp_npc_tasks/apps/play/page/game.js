// The game: what is known, and what the player can do. Every rule and figure is the server's,
// so this only calls, keeps the replies, and reads the state again.
import { call, listTools, Refused } from "./client.js";
import { words } from "./words.js";

export const state = {
  tools: {},
  cast: [], // everyone who can be talked to
  journal: null,
  table: null, // places, clock and shops; a world whose own game keeps the journal has none
  rolls: [],
  talk: null, // the open conversation: the last reply of converse, with its history
  stage: null, // or the open stage, with its last attempt
  sale: null, // a shop's offers for something in the pack
  news: [], // what else the last action brought
  story: null, // a chapter's opening or the ending, until it has been read
};

export async function start() {
  state.tools = await listTools();
}

export async function refresh() {
  const ifOffered = (name, args) => state.tools[name] && call(name, args);
  const [journal, table, log] = await Promise.all([
    call("get_journal"),
    ifOffered("get_table_state"),
    ifOffered("get_roll_log"),
  ]);
  // Within a conversation, only a finished quest can change who is there.
  if (!state.talk || state.talk.happened.some(({ event }) => event === "task_completed")) {
    state.cast = (await call("talk_to_npc")).npcs ?? [];
  }
  Object.assign(state, { journal, table, rolls: log?.rolls ?? [] });
}

export const ownSheet = () => state.table.roster.find(({ id }) => id === state.table.player);

export function leave() {
  state.talk = state.stage = state.sale = null;
}

export async function travel(location) {
  if (!location || location === state.table.place) return;
  const move = { player: state.table.player, kind: "move", location };
  const round = await call("dice_checks", { world_requirements: [move] });
  noteEvents(round);
  if (round.places?.[0].result !== "ok") throw new Refused(words.noWay(location));
  leave();
}

export async function wait() {
  noteEvents(await call("dice_checks", { world_time_advance: { minutes: 60 } }));
}

/** Where one of the `npcs` or `stages` is, if anywhere. */
export const placeOf = (list, name) => state.table?.places.find((p) => p[list]?.includes(name))?.name;

export async function meet(npc) {
  await travel(placeOf("npcs", npc));
  const greeting = await call("converse", {}, npc);
  leave();
  state.talk = { ...greeting, history: [...greeting.history, { speech: greeting.speech }] };
}

/** Says `text`, or presses the `choice` whose label that is. */
export async function say(text, choice) {
  const { npc, offer, history } = state.talk;
  const answer = await call("converse", { text, choice, seal: offer?.seal }, npc);
  state.talk = { ...answer, history: [...history, { text, speech: answer.speech }] };
  answer.happened.forEach(noteEvents);
}

export async function approach(name) {
  await travel(placeOf("stages", name));
  const found = await lookUp(name);
  leave();
  state.stage = { ...found.find((entry) => entry.kind === "stage"), name };
}

const lookUp = async (name) => (state.tools.look_up ? (await call("look_up", { name })).found : []);

/** Goes to where an objective of a quest can be met. */
export async function pursue({ kind, name }) {
  if (kind === "clear") return approach(name);
  if (kind === "talk") return meet(name);
  const sources = Object.assign({}, ...(await lookUp(name)));
  const [stage] = sources.found_in ?? sources.dropped_in ?? [];
  if (stage) return approach(stage);
  if (sources.sold_by) return meet(sources.sold_by[0]);
  throw new Refused(words.nowhere(name));
}

/** `plan` may hold a difficulty, an approach and an item to use. */
export async function attempt(plan) {
  const attempted = await call("attempt_stage", { stage_name: state.stage.name, ...plan });
  Object.assign(state.stage, { plan, attempted });
  noteEvents(attempted);
}

export async function buy(target, amount, unit) {
  const { player } = state.table;
  const wish = { player, type: "purchase", target, amount, unit, price_source: "gm_narrated" };
  const { purchases } = await call("dice_checks", { economy_actions: [wish] }, state.talk.npc);
  const [{ proposal_id, advice, state: standing }] = purchases;
  if (standing === "unpriced") throw new Refused(advice);
  await call("settle_purchase", { proposal_id, decision: "accept" }, state.talk.npc);
  state.news.push(words.bought(target));
}

export async function haggle() {
  const { check } = await call("haggle_in_shop", {}, state.talk.npc);
  state.news.push(check.success ? words.haggleWon : words.haggleLost);
}

/** Asks what the shop pays for one of an item, and for all that the player has. */
export async function quote({ item_name, count: held }) {
  const offers = [];
  for (const count of new Set([1, held])) {
    const { total } = await call("sell_items", { items: [{ item_name, count }] }, state.talk.npc);
    offers.push({ count, total });
  }
  state.sale = { item_name, offers };
}

export async function sell(item_name, { count, total }) {
  state.sale = null;
  await call("sell_items", { items: [{ item_name, count }], accept: true, total }, state.talk.npc);
  state.news.push(words.sold(`${item_name} ×${count}`));
}

/** Ids repeat after a load, so the quest must still be the one that was drawn. */
export async function abandon({ task_id, title, giver }) {
  const { active_quests } = await call("get_journal");
  if (!active_quests.some((quest) => quest.task_id === task_id && quest.title === title && quest.giver === giver)) return;
  await call("abandon_task", { task_id });
}

function noteEvents({ events = [], level_reached, chapter_reached, story }) {
  state.story ??= story;
  state.news.push(...events.filter((e) => e.result === "fired").map((e) => e.label));
  if (level_reached) state.news.push(words.levelReached(level_reached));
  if (chapter_reached) state.news.push(words.chapterReached(chapter_reached));
}
