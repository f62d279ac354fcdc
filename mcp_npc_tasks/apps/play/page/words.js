// The page's own words, in the language of the server's replies, and how it writes amounts.

export const world = JSON.parse(document.getElementById("world").textContent);

const own = (table, key) => (Object.hasOwn(table, key) ? table[key] : key);
/** `english` is written out where it is used, so that the catalogues can find it. */
const say = (english, values) => world.words[english].replace(/\{(\w+)(?::,)?\}/g, (_, name) => values[name]);
/** A difficulty, which replies give as the tools' schemas list it. */
export const difficultyName = (label) => own(world.labels, label);
/** What stands before and after the target of a step. */
export const around = (action) => world.steps[action]?.split("{target}") ?? [`${action} `, ""];

export const words = {
  begin: say("Begin"),
  goOn: say("Continue"),
  saved: say("Every step is saved as you play."),
  chapter: (number) => say("Chapter {number}", { number }),
  level: (number) => say("Level {number}", { number }),
  day: (number) => say("Day {number}", { number }),
  goal: say("Goal"),
  story: say("The story so far"),
  places: say("Places"),
  people: say("People"),
  stages: say("Stages"),
  here: say("You are here"),
  closed: say("Closed"),
  wait: say("Wait an hour"),
  opensIn: (minutes) => say("Time until a way opens: {time}.", { time: duration(minutes) }),
  waitForIt: say("Wait until then"),
  close: say("Close"),
  end: say("The end"),
  noWay: (place) => say("No way to {place} is open.", { place }),
  nowhere: (thing) => say("You know of nowhere to find {thing} yet.", { thing }),
  leave: say("Leave"),
  you: say("You"),
  saySomething: say("Say something…"),
  needsModel: say("Typed words get stock answers. Start with --model-url to talk freely."),
  send: say("Say"),
  offer: say("Offer"),
  pays: say("Pays"),
  oneOf: say("And one of"),
  reportTo: (npc) => say("Report to {npc}", { npc }),
  carry: (thing) => say("Carry {thing}", { thing }),
  inOrder: say("In this order"),
  timeLeft: (minutes) => say("Time to do it: {time}", { time: duration(minutes) }),
  lastOffer: say("The pay can go no higher."),
  stockAnswer: say("The model gave no line, so that was a stock answer. The buttons always work."),
  secrets: say("Secrets"),
  news: say("Heard about you"),
  notes: say("Noted about you"),
  away: (npc) => say("{npc} is away.", { npc }),
  raised: (percent) => say("Haggled up {percent}%", { percent }),
  paid: say("Quest complete"),
  gamePays: say("This world's own game pays for quests."),
  journal: say("Journal"),
  noQuests: say("No quests yet. Ask somebody for work."),
  ready: say("Ready"),
  cannotBeDone: say("Can no longer be done"),
  giveUp: say("Give up"),
  reallyGiveUp: (title) => say('Give up "{title}" for good?', { title }),
  forGood: say("This cannot be undone."),
  goBack: say("Go back"),
  newQuest: (title) => say("New quest: {title}", { title }),
  endings: say("End it in one of these ways"),
  notYet: say("This quest cannot be turned in yet."),
  anyoneTakes: (npc) => say("{npc} is away. Report to anyone.", { npc }),
  debt: (money) => say("Debt for lost attempts: {money}. It comes out of your next pay.", { money }),
  debtPaid: (money) => say("Kept back for your debt: {money}.", { money }),
  offerFrom: (npc) => say("{npc} waits for your answer", { npc }),
  traits: {
    str: say("trait|str"),
    dex: say("trait|dex"),
    con: say("trait|con"),
    int: say("trait|int"),
    wis: say("trait|wis"),
    cha: say("trait|cha"),
  },
  pack: say("Pack"),
  emptyPack: say("Nothing yet."),
  rolls: say("Rolls"),
  needs: (number) => say("needs {number}", { number }),
  under: (number) => say("{number} or under", { number }),
  difficulty: say("Difficulty"),
  approach: say("Approach"),
  use: say("Use"),
  none: say("None"),
  roll: say("Roll the die"),
  again: say("Roll again"),
  won: say("Cleared!"),
  lost: say("A setback"),
  found: say("Found"),
  cost: say("It cost"),
  loot: say("Loot"),
  met: say("Met here"),
  chance: (percent) => say("Chance of success: {percent}%", { percent }),
  risk: (money, minutes) => say("A failure costs {money} and {time}.", { money, time: duration(minutes) }),
  noDescription: say("Nothing more is known of it."),
  bonus: {
    attribute: say("bonus|attribute"),
    skill: say("bonus|skill"),
    chapter: say("bonus|chapter"),
    approach: say("bonus|approach"),
    level: say("bonus|level"),
    gear: say("bonus|gear"),
    used: say("bonus|used"),
  },
  shop: say("Shop"),
  buy: (item) => say("Buy {item}", { item }),
  bought: (item) => say("Bought {item}.", { item }),
  haggle: say("Haggle for a discount"),
  haggleWon: say("You won the haggle: prices are lower today."),
  haggleLost: say("You lost the haggle. Try again tomorrow."),
  sell: say("Sell"),
  sellFor: (count, money) => say("Sell {count} for {money}", { count, money }),
  sold: (item) => say("Sold {item}.", { item }),
  levelReached: (number) => say("You reached level {number}.", { number }),
  chapterReached: (number) => say("Chapter {number} opens.", { number }),
  slow: say("No answer yet. Still waiting…"),
  offline: say("The server does not answer. Start it again and reload: nothing is lost."),
};

/** "Chapter 2 · The Wreck Road", unless the chapter has no name of its own or the story is over. */
export function chapterTitle({ chapter, chapter_name, ending }) {
  if (ending) return words.end;
  const numbered = words.chapter(chapter);
  const isNamed = !/^(Chapter|第) ?\d+ ?章?$/.test(chapter_name) && chapter_name !== numbered;
  return isNamed ? `${numbered} · ${chapter_name}` : numbered;
}

export const number = (n) => n.toLocaleString(world.locale);

/** "2 days, 3 hours". */
function duration(minutes) {
  const all = { day: Math.floor(minutes / 1440), hour: Math.floor(minutes / 60) % 24, minute: minutes % 60 };
  const shown = Object.entries(all).filter(([unit, count]) => count || (!minutes && unit === "minute"));
  const parts = shown.map(([unit, count]) => count.toLocaleString(world.locale, { style: "unit", unit, unitDisplay: "long" }));
  return new Intl.ListFormat(world.locale, { type: "unit" }).format(parts);
}

const sum = (count, currency) => say("{count:,} {currency}", { count: number(count), currency });

/** An amount of gold, in the world's coins if it has any: "22 gp 9 sp". */
export function money(amount) {
  const coins = Object.entries(world.coins).sort(([, a], [, b]) => b - a);
  if (coins.at(-1)?.[1] !== 1) coins.push([world.gold, 1]);
  const parts = coins.flatMap(([name, worth]) => {
    const count = Math.floor(amount / worth);
    amount %= worth;
    return count ? [sum(count, name)] : [];
  });
  return parts.join(" ") || sum(0, coins.at(-1)[0]);
}

export function goods({ item_name, count }) {
  if (item_name === world.gold) return money(count);
  return item_name === world.xp ? sum(count, item_name) : `${item_name} ×${number(count)}`;
}
