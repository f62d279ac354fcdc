// The page's own words, in the language of the server's replies, and how it writes amounts.

export const world = JSON.parse(document.getElementById("world").textContent);

const en = {
  begin: "Begin",
  goOn: "Continue",
  saved: "Every step is saved as you play.",
  chapter: (n) => `Chapter ${n}`,
  level: (n) => `Level ${n}`,
  day: (n) => `Day ${n}`,
  goal: "Goal",
  story: "The story so far",
  places: "Places",
  people: "People",
  stages: "Stages",
  here: "You are here",
  closed: "Closed",
  wait: "Wait an hour",
  noWay: (place) => `No way to ${place} is open.`,
  nowhere: (thing) => `You know of nowhere to find ${thing} yet.`,
  leave: "Leave",
  you: "You",
  saySomething: "Say something…",
  needsModel: "Typed words get stock answers. Start with --model-url to talk freely.",
  send: "Say",
  offer: "Offer",
  pays: "Pays",
  oneOf: "And one of",
  reportTo: (npc) => `Report to ${npc}`,
  carry: (thing) => `Carry ${thing}`,
  inOrder: "In this order",
  timeLeft: (minutes) => `${Math.floor(minutes / 60)} h ${minutes % 60} min to do it`,
  raised: (percent) => `Haggled up ${percent}%`,
  paid: "Quest complete",
  gamePays: "This world's own game pays for quests.",
  actions: { clear: "Clear", hand_in: "Hand in", show: "Show", talk: "Talk to" },
  journal: "Journal",
  noQuests: "No quests yet. Ask somebody for work.",
  ready: "Ready",
  cannotBeDone: "Can no longer be done",
  giveUp: "Give up",
  reallyGiveUp: (title) => `Give up "${title}" for good?`,
  offerFrom: (npc) => `${npc} waits for your answer`,
  traits: {}, // as the world writes them
  pack: "Pack",
  emptyPack: "Nothing yet.",
  rolls: "Rolls",
  needs: (n) => `needs ${n}`,
  under: (n) => `${n} or under`,
  difficulty: "Difficulty",
  approach: "Approach",
  use: "Use",
  none: "None",
  roll: "Roll the die",
  again: "Roll again",
  won: "Cleared!",
  lost: "A setback",
  found: "Found",
  cost: "It cost",
  loot: "Loot",
  met: "Met here",
  betterTry: (skills) => `Better here: ${skills.join(", ")}`,
  bonus: {}, // the server's own names
  shop: "Shop",
  buy: (item) => `Buy ${item}`,
  bought: (item) => `Bought ${item}.`,
  haggle: "Haggle for a discount",
  haggleWon: "You won the haggle: prices are lower today.",
  haggleLost: "You lost the haggle. Try again tomorrow.",
  sell: "Sell",
  sellFor: (count, money) => `Sell ${count} for ${money}`,
  sold: (item) => `Sold ${item}.`,
  levelReached: (n) => `You reached level ${n}.`,
  chapterReached: (n) => `Chapter ${n} opens.`,
  offline: "The server does not answer. Start it again and reload: nothing is lost.",
};

const zh = {
  begin: "开始",
  goOn: "继续",
  saved: "每一步都会自动保存。",
  chapter: (n) => `第 ${n} 章`,
  level: (n) => `${n} 级`,
  day: (n) => `第 ${n} 天`,
  goal: "目标",
  story: "前情",
  places: "地点",
  people: "人物",
  stages: "关卡",
  here: "当前位置",
  closed: "已封闭",
  wait: "等一个小时",
  noWay: (place) => `目前没有通往${place}的路。`,
  nowhere: (thing) => `还不知道哪里能找到${thing}。`,
  leave: "离开",
  you: "你",
  saySomething: "说点什么……",
  needsModel: "打字只会得到固定回答。启动时加上 --model-url 即可自由交谈。",
  send: "说",
  offer: "委托",
  pays: "报酬",
  oneOf: "另可任选其一",
  reportTo: (npc) => `向${npc}复命`,
  carry: (thing) => `携带${thing}`,
  inOrder: "须按顺序完成",
  timeLeft: (minutes) => `限时 ${Math.floor(minutes / 60)} 小时 ${minutes % 60} 分`,
  raised: (percent) => `已加价 ${percent}%`,
  paid: "任务完成",
  gamePays: "这个世界的任务由它自己的游戏结算。",
  actions: { clear: "通关", hand_in: "交付", show: "出示", talk: "拜访" },
  journal: "任务",
  noQuests: "还没有任务。找个人问问有没有活儿吧。",
  ready: "可交付",
  cannotBeDone: "已无法完成",
  giveUp: "放弃",
  reallyGiveUp: (title) => `确定放弃“${title}”吗？`,
  offerFrom: (npc) => `${npc}在等你答复`,
  traits: { str: "力量", dex: "敏捷", con: "体质", int: "智力", wis: "感知", cha: "魅力" },
  pack: "行囊",
  emptyPack: "空空如也。",
  rolls: "掷骰",
  needs: (n) => `需要 ${n}`,
  under: (n) => `需不高于 ${n}`,
  difficulty: "难度",
  approach: "方法",
  use: "使用",
  none: "无",
  roll: "掷骰",
  again: "再掷一次",
  won: "通关！",
  lost: "失利",
  found: "获得",
  cost: "损失",
  loot: "掉落",
  met: "会遇到",
  betterTry: (skills) => `更合适的方法：${skills.join("、")}`,
  bonus: { attribute: "属性", skill: "技能", chapter: "章节", approach: "方法", level: "等级", gear: "装备", used: "道具" },
  shop: "商店",
  buy: (item) => `购买${item}`,
  bought: (item) => `买下了${item}。`,
  haggle: "讲价",
  haggleWon: "讲价成功，今天的价格更低了。",
  haggleLost: "讲价失败，明天再来吧。",
  sell: "出售",
  sellFor: (count, money) => `卖 ${count} 个，得 ${money}`,
  sold: (item) => `卖出了${item}。`,
  levelReached: (n) => `你升到了 ${n} 级。`,
  chapterReached: (n) => `第 ${n} 章开启。`,
  offline: "服务器没有响应。请重新启动并刷新页面，进度不会丢失。",
};

export const words = document.documentElement.lang === "zh" ? zh : en;

/** "Chapter 2 · The Wreck Road", unless the chapter has no name of its own. */
export function chapterTitle({ chapter, chapter_name }) {
  const numbered = words.chapter(chapter);
  const isNamed = !/^(Chapter|第) ?\d+ ?章?$/.test(chapter_name);
  return isNamed ? `${numbered} · ${chapter_name}` : numbered;
}

export const number = (n) => n.toLocaleString("en");

/** An amount of gold, in the world's coins if it has any: "22 gp 9 sp". */
export function money(amount) {
  const coins = Object.entries(world.coins).sort(([, a], [, b]) => b - a);
  if (coins.at(-1)?.[1] !== 1) coins.push([world.gold, 1]);
  const parts = coins.flatMap(([name, worth]) => {
    const count = Math.floor(amount / worth);
    amount %= worth;
    return count ? [`${number(count)} ${name}`] : [];
  });
  return parts.join(" ") || `0 ${coins.at(-1)[0]}`;
}

export function goods({ item_name, count }) {
  if (item_name === world.gold) return money(count);
  return item_name === world.xp ? `${number(count)} ${item_name}` : `${item_name} ×${number(count)}`;
}
