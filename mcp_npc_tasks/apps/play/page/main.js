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
// The server holds the game. The address holds only what is on screen, for a reload.
const opened = new URLSearchParams(location.hash.slice(1));
let begun = opened.size > 0;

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
      button(".main.first", "begin", () => (begun = true), hasPlayed ? words.goOn : words.begin),
      el("p.hint", words.saved),
    ),
  );
}

function gameScreen() {
  const panel = state.talk ? talkPanel() : state.stage ? stagePanel() : null;
  return el("div.screen", header(), el("main", scene(), panel, map()), sidebar());
}

function storyDialog() {
  const { chapter, chapter_name } = state.journal;
  return el(
    "dialog.plate",
    { "aria-labelledby": "told", onclose: () => act(() => (state.story = null)) },
    el("p.eyebrow", words.chapter(chapter)),
    el("h2", { id: "told" }, chapter_name),
    el("p.tale", { tabindex: -1, autofocus: true }, state.story),
    el("button.main", { onclick: ({ target }) => target.parentNode.close() }, words.goOn),
  );
}

function draw(problem) {
  const focused = document.activeElement.dataset.key;
  const unfolded = [...root.querySelectorAll("details[open]")].map((each) => each.id);
  const notices = el("div.notices", state.news.map((n) => el("p", n)), problem && el("p.problem", problem));
  root.replaceChildren(...(state.journal ? [begun ? gameScreen() : titleScreen()] : []), notices);
  for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
  const log = root.querySelector(".log");
  log?.scrollTo(0, log.scrollHeight);

  // Whoever plays by keyboard stays on the same control or, if it is gone, gets the likeliest.
  const same = [...root.querySelectorAll("[data-key]")].find((each) => each.dataset.key === focused);
  const screen = state.talk ? { talk: state.talk.npc } : state.stage ? { stage: state.stage.name } : {};
  const hash = `#${new URLSearchParams({ at: state.table?.place ?? "", ...screen })}`;
  const hasMoved = begun && hash !== location.hash;
  ((!hasMoved && same) || root.querySelector(".first"))?.focus({ preventScroll: hasMoved || !begun });
  if (hasMoved) {
    history.replaceState(null, "", hash);
    scrollTo(0, 0);
  }
  if (state.story) root.appendChild(storyDialog()).showModal();
  const said = [...root.querySelectorAll(".said:last-child .speech, .outcome, .notices p")];
  document.getElementById("spoken").textContent = said.map((each) => each.innerText).join(" ");
}

onChange(draw);
addEventListener("keydown", ({ key, isComposing }) => {
  if (key === "Escape" && !isComposing && !state.story) act(game.leave);
});
act(async () => {
  await game.start();
  await game.refresh();
  // An old address must not walk the player anywhere.
  const isHere = (list, name) => name && [undefined, state.table?.place].includes(game.placeOf(list, name));
  if (isHere("npcs", opened.get("talk"))) await game.meet(opened.get("talk"));
  else if (isHere("stages", opened.get("stage"))) await game.approach(opened.get("stage"));
});
