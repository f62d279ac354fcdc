// What every button does: one action at a time, and then the state is read and drawn again.
import { Refused } from "./client.js";
import { el } from "./dom.js";
import { refresh, state } from "./game.js";
import { around, difficultyName, goods, words, world } from "./words.js";

let draw;
export const onChange = (listener) => (draw = listener);

export async function act(action) {
  if (document.body.ariaBusy) return;
  document.body.ariaBusy = "true";
  state.news = [];
  let problem;
  for (const step of [action, refresh]) {
    try {
      await step();
    } catch (error) {
      if (!(error instanceof Refused)) console.error(error);
      problem ??= error instanceof Refused ? error.message : words.offline;
    }
  }
  document.body.ariaBusy = null;
  draw(problem);
}

/** `key` names the button from one drawing to the next, so that it keeps the focus. */
export function button(classes, key, action, ...children) {
  return el(`button${classes}`, { type: "button", "data-key": key, onclick: () => act(action) }, children);
}

/** A row of item lines, with a label before it. */
export function chips(label, lines) {
  const kind = ({ item_name }) => (item_name === world.gold ? ".gold" : item_name === world.xp ? ".xp" : "");
  const each = lines?.map((line) => el(`span.chip${kind(line)}`, goods(line)));
  return lines?.length ? el("p.chips", label && el("span.label", label), each) : null;
}

/** A step of a quest in words. */
export function stepWords(action, target, difficulty) {
  const [before, after] = around(action);
  return [before, target, after, difficulty && el("small", ` (${difficultyName(difficulty)})`)];
}
