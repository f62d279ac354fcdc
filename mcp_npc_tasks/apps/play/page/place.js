// Where the player stands, who and what is there, and where else they can go.
import { banner, landscape, portrait } from "./art.js";
import { button } from "./controls.js";
import { el } from "./dom.js";
import * as game from "./game.js";
import { words, world } from "./words.js";

const { state } = game;
const MORNING = 8 * 60;

const currentPlace = () => state.table?.places.find((place) => place.name === state.table.place);

/** The people and stages of a place. Whoever has no place is to be found everywhere. */
function found(place) {
  const unplaced = state.cast.map(({ name }) => name).filter((name) => !game.placeOf("npcs", name));
  const speakers = (place?.npcs ?? []).filter((name) => state.cast.some((npc) => npc.name === name));
  return {
    npcs: place === currentPlace() ? [...speakers, ...unplaced] : speakers,
    stages: (state.tools.attempt_stage && place?.stages) || [],
  };
}

export function view(place = currentPlace()) {
  const [people, stages] = [place?.npcs?.length ?? 0, place?.stages?.length ?? 0];
  const settled = place ? people / (people + stages / 2 || 1) : 1;
  return landscape(place?.name ?? world.name, state.table?.clock.minute ?? MORNING, settled);
}

/** A marker if a quest leads to one of these names. */
function marker(names) {
  const isDue = game.awaiting().some((npc) => names.includes(npc));
  const isWanted = game.unmetObjectives().some((each) => names.includes(each.by_winning?.[0] ?? each.name));
  if (!isDue && !isWanted) return null;
  const label = isDue ? words.ready : words.journal;
  return el(`span.marker${isDue ? ".due" : ""}`, { role: "img", "aria-label": label }, isDue ? "✓" : "!");
}

export function scene() {
  const place = currentPlace();
  const { npcs, stages } = found(place);
  const chosen = state.talk?.npc ?? state.stage?.name;

  function figure(kind, name, picture, action) {
    const classes = `.figure.${kind}${name === chosen ? ".chosen" : ""}`;
    return button(classes, `${kind}:${name}`, () => action(name), picture, el("span.name", marker([name]), name));
  }

  return el(
    `section.scene${chosen ? ".engaged" : ""}`,
    view(),
    el("div.caption", el("h2", place?.name ?? world.name), el("p", place?.description)),
    el(
      "div.figures.landing",
      { role: "group", "aria-label": `${words.people}, ${words.stages}`, tabindex: -1 },
      npcs.map((name) => figure("npc", name, portrait(name), game.meet)),
      stages.map((name) => figure("stage", name, banner(name), game.approach)),
    ),
  );
}

export function map() {
  const places = state.table?.places.toSorted((a, b) => a.name.localeCompare(b.name)) ?? [];
  if (!places.length) return null;
  const cards = places.map((place) => {
    const { npcs, stages } = found(place);
    const isHere = place === currentPlace();
    return button(
      `.place${isHere ? ".chosen" : ""}${place.closed ? ".closed" : ""}`,
      `place:${place.name}`,
      () => (isHere ? game.leave() : game.travel(place.name)),
      view(place),
      marker([...npcs, ...stages]),
      el("b", place.name),
      el("small", place.closed ? words.closed : isHere ? words.here : [...npcs, ...stages].join(" · ")),
    );
  });
  return el(
    "nav",
    { "aria-labelledby": "places" },
    el("h2.eyebrow", { id: "places" }, words.places),
    button(".link", "wait", () => game.wait(60), words.wait),
    el("div.places", cards),
  );
}
