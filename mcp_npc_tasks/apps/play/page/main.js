// Starts the game, and draws it again after each action.
import { act, button, onChange } from "./controls.js";
import { el } from "./dom.js";
import * as game from "./game.js";
import { header, sidebar } from "./journal.js";
import { map, scene, view } from "./place.js";
import { stagePanel } from "./stage.js";
import { talkPanel } from "./talk.js";
import { chapterTitle, words, world } from "./words.js";

const { state } = game;
const root = document.getElementById("game");
// The server holds the game. The address holds only what is on screen, for a reload and for Back.
const address = () => new URLSearchParams(location.hash.slice(1));
let begun = address().size > 0;
let drawnAddress;

function titleScreen() {
  const { journal, rolls } = state;
  const hasPlayed = rolls.length || journal.active_quests.length || journal.purse[world.xp];
  return el(
    "main.title",
    view(),
    el(
      "div.plate",
      el("p.eyebrow", chapterTitle(journal)),
      el("h1", world.name),
      el("p.lead", world.description),
      el("p.tale", journal.story_so_far),
      button(".main.landing", "begin", () => (begun = true), hasPlayed ? words.goOn : words.begin),
      el("p.hint", words.saved),
    ),
  );
}

function gameScreen() {
  const panel = state.talk ? talkPanel() : state.stage ? stagePanel() : null;
  return el("div.screen", header(), el("main", scene(), panel, map()), sidebar());
}

/** The focus starts on the text, so that a second Enter agrees to nothing. */
function dialog({ title, text, deed }) {
  const answer = (classes, key, label, action) => button(classes, key, () => ((state.dialog = null), action?.()), label);
  return el(
    "dialog.plate",
    { "aria-labelledby": "told", onclose: () => act(() => (state.dialog = null)) },
    el("h2", { id: "told" }, title),
    el("div.tale", { tabindex: -1, autofocus: true }, text),
    answer(".main", "dialog:close", deed ? words.goBack : words.close),
    deed && answer("", "dialog:agree", deed.label, deed.action),
  );
}

/** The keys of the focused control and of all that holds it, from the inside out. */
const keysAround = (node) => (node ? [node.dataset.key, ...keysAround(node.parentElement)].filter(Boolean) : []);

let focused = [];
function draw(problem) {
  if (!root.querySelector("dialog")) focused = keysAround(document.activeElement);
  const unfolded = [...root.querySelectorAll("details[open]")].map((each) => each.id);
  const notices = el("div.notices", state.news.map((n) => el("p", n)), problem && el("p.problem", problem));
  root.replaceChildren(...(state.journal ? [begun ? gameScreen() : titleScreen()] : []), notices);
  for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
  const latest = root.querySelector(".said:last-child .speech");
  latest?.closest(".log").scrollTo(0, latest.offsetTop - 16); // a long speech shows from its start

  if (keepAddress()) {
    focused = [];
    scrollTo(0, 0);
  }
  // Whoever plays by keyboard stays on the same control. If it is gone, they never get another.
  const keyed = [...root.querySelectorAll("[data-key]:not(:disabled)")];
  const same = focused.map((key) => keyed.find((each) => each.dataset.key === key)).find(Boolean);
  const target = same ?? root.querySelector(".panel .landing") ?? root.querySelector(".landing");
  target?.focus({ preventScroll: true });
  if (begun) target?.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (state.dialog) root.appendChild(dialog(state.dialog)).showModal();
  const said = [...root.querySelectorAll(".said:last-child .speech, .outcome, .notices p")];
  document.getElementById("spoken").textContent = said.map((each) => each.innerText).join(" ");
}

/** Back leads from a panel to the place, and from there to the title. Returns whether the screen changed. */
function keepAddress() {
  const panel = state.talk ? { talk: state.talk.npc } : state.stage ? { stage: state.stage.name } : null;
  const hash = begun ? `#${new URLSearchParams({ at: state.table?.place ?? "", ...panel })}` : "#";
  const depth = begun ? (panel ? 2 : 1) : 0;
  if (depth > (history.state ?? 0)) history.pushState(depth, "", hash);
  else history.replaceState(history.state, "", hash);
  const hasChanged = hash !== drawnAddress;
  drawnAddress = hash;
  return hasChanged;
}

async function openAddress() {
  const [npc, stage] = [address().get("talk"), address().get("stage")];
  // An old address must not walk the player anywhere.
  const isHere = (list, name) => name && [undefined, state.table?.place].includes(game.placeOf(list, name));
  begun = address().size > 0;
  game.leave();
  state.dialog = null;
  if (isHere("npcs", npc) && !game.isAway(npc)) await game.meet(npc);
  else if (isHere("stages", stage)) await game.approach(stage);
}

onChange(draw);
addEventListener("popstate", () => act(openAddress));
addEventListener("keydown", ({ key, isComposing }) => {
  if (key === "Escape" && !isComposing && !state.dialog) act(game.leave);
});
act(async () => {
  await game.start();
  await game.refresh();
  await openAddress();
});
