// What every button does: one action at a time, and then the state is read and drawn again.
import { Refused } from "./client.js";
import { el } from "./dom.js";
import { refresh, state } from "./game.js";
import { around, difficultyName, goods, words, world } from "./words.js";

const PATIENCE = 4000; // milliseconds, before the player is told that an answer is slow
const SLIP = { milliseconds: 600, pixels: 8 };

let draw;
let lastClick = null;
export const onChange = (listener) => (draw = listener);

export async function act(action) {
  if (document.body.ariaBusy) return;
  document.body.ariaBusy = "true";
  state.news = [];
  const slow = setTimeout(() => {
    document.getElementById("game").append(el("div.notices", el("p.slow", { role: "status" }, words.slow)));
  }, PATIENCE);
  document.querySelector(".notices")?.remove();
  let problem;
  for (const step of [action, refresh]) {
    try {
      await step();
    } catch (error) {
      problem ??= error instanceof Refused ? error.message : words.offline;
      if (error.name === "TimeoutError") break; // reading the state would only wait as long again
      if (!(error instanceof Refused)) console.error(error);
    }
  }
  clearTimeout(slow);
  document.body.ariaBusy = null;
  draw(problem);
  if (lastClick) lastClick.at = performance.now();
}

const isAtLastClick = ({ clientX, clientY }) =>
  lastClick && Math.hypot(clientX - lastClick.clientX, clientY - lastClick.clientY) < SLIP.pixels;

/** Drops the second half of a double click, and any run of clicks that a new button has slid under. */
function dropSlip(event) {
  const { clientX, clientY, detail, target } = event;
  const control = detail > 0 && target.closest("button"); // a key's click has no detail
  if (!control) return;
  const [{ key }, at] = [control.dataset, performance.now()];
  if (isAtLastClick(event) && (document.body.ariaBusy || at - lastClick.at < SLIP.milliseconds)) {
    event.preventDefault();
    event.stopPropagation();
    if (key !== lastClick.key) lastClick.at = at;
  } else lastClick = { clientX, clientY, key, at };
}

addEventListener("click", dropSlip, { capture: true });
addEventListener("mousemove", (event) => isAtLastClick(event) || (lastClick = null));
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());

/** For a part of the page that takes the focus when a control inside it is gone. No key acts on it. */
export const landing = (key) => ({ tabindex: -1, "data-key": key });

/** `key` names the button from one drawing to the next, so that it keeps the focus. */
export function button(classes, key, action, ...children) {
  return el(`button${classes}`, { type: "button", "data-key": key, onclick: () => act(action) }, children);
}

/** A row of item lines, with a label before it. With `onPress`, each is a button. */
export function chips(label, lines, onPress) {
  const kind = ({ item_name }) => (item_name === world.gold ? ".gold" : item_name === world.xp ? ".xp" : "");
  const each = lines?.map((line) =>
    onPress
      ? button(".chip", `item:${line.item_name}`, () => onPress(line.item_name), goods(line))
      : el(`span.chip${kind(line)}`, goods(line)),
  );
  return lines?.length ? el("p.chips", label && el("span.label", label), each) : null;
}

/** A step of a quest in words. */
export function stepWords(action, target, difficulty) {
  const [before, after] = around(action);
  return [before, target, after, difficulty && el("small", ` (${difficultyName(difficulty)})`)];
}
