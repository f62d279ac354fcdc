// The game: what is known, and what the player can do. Every rule and figure is the server's,
// so this only calls, keeps the replies, and reads the state again.
import { call, listTools, Refused } from "./client.js";
import { chapterTitle, goods, words, world } from "./words.js";

const MINUTES_A_DAY = 24 * 60; // the most that one call lets pass

export const state = {
  tools: {},
  cast: [], // everyone who can be talked to
  journal: null,
  table: null, // places, clock, shops and odds; a world whose own game keeps the journal has none
  rolls: [],
  talk: null, // the open conversation: the last reply of converse, with its history
  stage: null, // or the open stage, with its last attempt
  sale: null, // a shop's offers for something in the pack
  news: [], // what else the last action brought
  told: null, // every passage of the story that one deed opened; the journal has only the last
  dialog: null, // a title and text to be read, and perhaps a deed to agree to
};

export async function start() {
  state.tools = await listTools();
}

export async function refresh() {
  const ifOffered = (name, args) => state.tools[name] && call(name, args);
  const [journal, table, log] = await Promise.all([
    call("get_journal"),
    ifOffered("get_table_state", { full: true, stage_name: state.stage?.name }),
    ifOffered("get_roll_log"),
  ]);
  // Within a conversation, only a deed can change who is there.
  if (!state.talk || state.talk.happened.some(({ event }) => !/^draft_(created|updated)$/.test(event))) {
    state.cast = (await call("talk_to_npc")).npcs ?? [];
  }
  if (state.journal) noteChanges(state.journal, journal);
  Object.assign(state, { journal, table, rolls: log?.rolls ?? [] });
}

function noteChanges(before, now) {
  const begun = now.active_quests.filter((quest) => !before.active_quests.some((old) => old.task_id === quest.task_id));
  state.news.push(...begun.map(({ title }) => words.newQuest(title)));
  if (now.level > before.level) state.news.push(words.levelReached(now.level));
  if (now.chapter > before.chapter) state.news.push(words.chapterReached(now.chapter));
  if (now.story_so_far && now.story_so_far !== before.story_so_far) {
    state.dialog = { title: chapterTitle(now), text: now.story_so_far };
    if (state.told?.includes(now.story_so_far)) state.dialog.text = state.told;
  }
}

/** The ways to turn in a quest. A written one has its open endings, and any other is its own. */
export const endingsOf = (quest) => quest.endings ?? [quest];

/** The journal lists the objectives of a lone ending with the quest's own. */
export const furtherObjectives = (quest, ending) => (quest.endings?.length > 1 && ending.objectives) || [];

export const unmetObjectives = () =>
  state.journal.active_quests
    .flatMap((quest) => [...quest.objectives, ...endingsOf(quest).flatMap((each) => furtherObjectives(quest, each))])
    .filter(({ met }) => !met);

/** Those with whom a quest can be turned in now. */
export function awaiting() {
  const ready = state.journal.active_quests.flatMap(endingsOf).filter((ending) => ending.ready);
  return [...new Set(ready.map(({ finish_npc }) => finish_npc))];
}

export const isAway = (npc) => !state.cast.some(({ name }) => name === npc) && !placeOf("npcs", npc);

export const ownSheet = () => state.table.roster.find(({ id }) => id === state.table.player);

export function leave() {
  state.talk = state.stage = state.sale = null;
}

/** Returns whether the player got there. If not, they are told why, and may wait for a way. */
export async function travel(location) {
  if (!location || location === state.table.place) return true;
  const move = { player: state.table.player, kind: "move", location };
  const round = await call("dice_checks", { world_requirements: [move] });
  noteEvents(round);
  const [{ result, cause, opens_in }] = round.places;
  if (result === "ok") leave();
  else {
    const text = [cause, opens_in && words.opensIn(opens_in)].filter(Boolean).join("\n");
    const deed = opens_in && { label: words.waitForIt, action: () => wait(opens_in) };
    state.dialog = { title: words.noWay(location), text, deed };
  }
  return result === "ok";
}

export async function wait(minutes) {
  for (let left = minutes; left > 0; left -= MINUTES_A_DAY) {
    noteEvents(await call("dice_checks", { world_time_advance: { minutes: Math.min(left, MINUTES_A_DAY) } }));
  }
  leave(); // whoever was here may have gone
}

/** Where one of the `npcs` or `stages` is, if anywhere. */
export const placeOf = (list, name) => state.table?.places.find((p) => p[list]?.includes(name))?.name;

export async function meet(npc) {
  if (!(await travel(placeOf("npcs", npc)))) return;
  const greeting = await call("converse", {}, npc);
  leave();
  state.talk = { ...greeting, history: [...greeting.history, { speech: greeting.speech }] };
}

/** Says `text`, or presses the `choice` whose label that is. */
export async function say(text, choice) {
  const { npc, offer, history } = state.talk;
  const answer = await call("converse", { text, choice, seal: offer?.seal }, npc, world.model_seconds);
  state.talk = { ...answer, history: [...history, { text, speech: answer.speech }] };
  answer.happened.forEach(noteEvents);
}

/** Has the player agree to a deed that cannot be undone. */
export function askFirst(title, label, action) {
  state.dialog = { title, text: words.forGood, deed: { label, action } };
}

export async function approach(name) {
  if (!(await travel(placeOf("stages", name)))) return;
  const found = await lookUp(name);
  leave();
  state.stage = { ...found.find((entry) => entry.kind === "stage"), name };
}

/** What the player knows of a name, which may be nothing. */
async function lookUp(name) {
  try {
    return (await call("look_up", { name })).found;
  } catch (error) {
    if (error instanceof Refused) return [];
    throw error;
  }
}

export async function examine(name) {
  const { description } = (await lookUp(name)).find((entry) => "price" in entry) ?? {};
  state.dialog = { title: name, text: description ?? words.noDescription };
}

/** Goes to where an objective of a quest can be met. */
export async function pursue({ kind, name, by_winning }) {
  if (kind === "clear" || by_winning) return approach(by_winning?.[0] ?? name);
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
  state.stage.attempted = attempted;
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
  state.news.push(words.sold(goods({ item_name, count })));
}

/** Ids repeat after a load, so the quest must still be the one that was drawn. */
export async function abandon({ task_id, title, giver }) {
  const { active_quests } = await call("get_journal");
  if (!active_quests.some((quest) => quest.task_id === task_id && quest.title === title && quest.giver === giver)) return;
  const loss = await call("abandon_task", { task_id });
  noteEvents(loss);
  if (loss.says) state.news.push(loss.says);
  if (state.talk) await meet(state.talk.npc); // whose buttons may have been about that quest
}

function noteEvents({ events = [], story }) {
  if (story) state.told = story;
  state.news.push(...events.filter((e) => e.result === "fired").map((e) => e.label));
}
