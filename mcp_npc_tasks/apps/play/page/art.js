// Pictures drawn from names. The same name always gives the same picture, in any world.
import { svg } from "./dom.js";

/** A repeatable stream of numbers from `low` up to `high`, seeded by a text. */
function chance(text) {
  let seed = [...text].reduce((h, c) => Math.imul(h ^ c.codePointAt(0), 16777619), 2166136261);
  const between = (low, high) => {
    seed = (seed + 0x9e3779b9) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return low + (((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32) * (high - low);
  };
  return [between, (list) => list[Math.floor(between(0, list.length))]];
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const mix = (one, other, share) => `color-mix(in oklab, ${one}, ${other} ${share * 100}%)`;
const shape = (d, fill, more) => svg("path", { d, fill, ...more });
const disc = (cx, cy, r, fill, more) => svg("circle", { cx, cy, r, fill, ...more });
const box = (x, y, width, height, fill, more) => svg("rect", { x, y, width, height, fill, ...more });
const line = (d, stroke, width) =>
  shape(d, "none", { stroke, "stroke-width": width, "stroke-linecap": "round" });

// By the hour at which each ends. `dark` is how far the land fades into the night.
const SKIES = [
  { until: 5, top: "#0b1233", low: "#34457e", sun: "#f4f1dc", dark: 0.6 },
  { until: 10, top: "#4f93b8", low: "#ffd9a3", sun: "#fff6d8", dark: 0 },
  { until: 17, top: "#3f9bd6", low: "#d9f0ee", sun: "#fffbe8", dark: 0 },
  { until: 20, top: "#40357a", low: "#ff9f68", sun: "#ffe0a0", dark: 0.25 },
];
const LANDS = ["#c99a5e", "#8d9a6b", "#6f8f96", "#b9805f", "#8d84a0", "#b5a565", "#d2b98a"];
const WALLS = ["#f3e2c0", "#e8b98a", "#d98f72", "#b9cfc4", "#efd08a", "#a9b8d0"];
const ROOFS = ["#9c4536", "#3f566b", "#6b4636", "#2f6868"];
const NIGHT = "#0d1330";
let gradients = 0;

/** A view of a place at a minute of the day. `settled`, from 0 to 1, is how built up it is. */
export function landscape(name, minute, settled) {
  const [between, pick] = chance(name);
  const hour = minute / 60;
  const sky = SKIES.find(({ until }) => hour < until) ?? SKIES[0];
  const [land, id, isNight] = [pick(LANDS), `sky${gradients++}`, sky === SKIES[0]];
  const [walls, roofs] = [times(3, () => pick(WALLS)), times(2, () => pick(ROOFS))];
  const lit = (colour, haze = 0) => mix(mix(colour, NIGHT, sky.dark), sky.low, haze);
  const across = ((hour + (isNight ? 4 : 19)) % 24) / (isNight ? 9 : 15);
  const sun = [250 + across * 700, 190 - Math.sin(across * Math.PI) * 120];

  function ridge(base, height, haze) {
    const [long, short] = [between(0, 7), between(0, 7)];
    const top = (x) => base - height * (Math.sin(x / 170 + long) + Math.sin(x / 61 + short) / 3);
    return shape(`M0 420 ${times(61, (i) => `${i * 20} ${top(i * 20)}`)} 1200 420`, lit(land, haze));
  }

  function cloud() {
    const [x, y, width] = [between(0, 1100), between(50, 170), between(110, 220)];
    const puffs = [box(x, y, width, 20, "#fff", { rx: 10 }), box(x + 28, y - 16, width / 2, 30, "#fff", { rx: 15 })];
    return svg("g", { opacity: isNight ? 0.08 : 0.4 }, puffs);
  }

  function house(x, base, size, haze) {
    const [width, height] = [between(70, 105) * size, between(60, 125) * size];
    const [wall, roof, top] = [pick(walls), lit(pick(roofs), haze), base - height];
    const [eave, peak, hip] = [9 * size, between(28, 46) * size, pick([0.5, 0.5, 0.22]) * width];
    const panes = times(2 * Math.floor((height - 16 * size) / (38 * size)), (i) => {
      const glass = between(0, 1) < 0.7 && sky.dark ? "#ffd479" : lit("#39445c", haze);
      const [left, down] = [x + width * (i % 2 ? 0.56 : 0.18), (14 + (i >> 1) * 36) * size];
      return box(left, top + down, 13 * size, 18 * size, glass, { rx: 3 * size });
    });
    return [
      box(x + width * 0.68, top - peak, 11 * size, peak, roof),
      box(x, top, width, height + 40, lit(wall, haze)),
      box(x + width * 0.82, top, width * 0.18, height + 40, lit(mix(wall, NIGHT, 0.2), haze)),
      shape(`M${x - eave} ${top + 2} ${x + hip} ${top - peak}H${x + width - hip}L${x + width + eave} ${top + 2}`, roof),
      panes,
      box(x + width * 0.33, base - 20 * size, 19 * size, 60, roof, { rx: 9 * size }),
    ];
  }

  function crag(x, base, size, haze) {
    const [width, height] = [between(35, 70) * size, between(30, 130) * size];
    const tip = `${x + between(-14, 14)} ${base - height}`;
    const shoulder = `${x + width * 0.55} ${base - height * between(0.5, 0.85)}`;
    return [
      shape(`M${x - width} ${base + 30} ${x - width * 0.5} ${base - height * 0.6} ${tip} ${x + width} ${base + 30}`, lit(mix(land, "#fff", 0.2), haze)),
      shape(`M${tip} ${shoulder} ${x + width} ${base + 30}H${x + 6}`, lit(mix(land, NIGHT, 0.3), haze)),
    ];
  }

  function tree(x, base, size, haze) {
    const [height, leaves] = [between(70, 120) * size, mix(land, "#1d5a45", 0.65)];
    return [
      line(`M${x} ${base + 20}v${-height}`, lit("#4a3428", haze), 7 * size),
      disc(x + 12 * size, base - height * 0.6, height * 0.28, lit(mix(leaves, NIGHT, 0.2), haze)),
      disc(x - 5 * size, base - height * 0.8, height * 0.32, lit(leaves, haze)),
    ];
  }

  function tower(x, top, haze) {
    const [wall, roof] = [lit(walls[0], haze), lit(roofs[0], haze)];
    const caps = [`l26-58 26 58`, `q0-40 26-40t26 40`, `v-18h11v9h10v-9h10v9h10v-9h11v18`];
    return [
      shape(`M${x - 27} 330l8 ${top - 330}h38l8 ${330 - top}`, wall),
      shape(`M${x - 26} ${top + 1}${pick(caps)}`, roof),
      box(x - 23, top + 56, 46, 9, roof),
      box(x - 7, top + 16, 14, 26, sky.dark ? "#ffd479" : roof, { rx: 7 }),
    ];
  }

  const wild = [crag, crag, pick([crag, tree, tree])];
  const thing = () => (between(0, 1) < settled * 0.9 ? house : pick(wild));
  const row = (count, base, size, haze) =>
    times(count, (i) => thing()((i + between(-0.3, 0.3)) * (1200 / (count - 1)), base, size, haze));
  const stop = (offset, colour) => svg("stop", { offset, "stop-color": colour });
  return svg(
    "svg",
    { class: "landscape", viewBox: "0 0 1200 420", preserveAspectRatio: "xMidYMax slice", "aria-hidden": "true" },
    svg("linearGradient", { id, x2: 0, y2: 0.7 }, stop(0, sky.top), stop(1, sky.low)),
    box(0, 0, 1200, 420, `url(#${id})`),
    times(60, () => disc(between(0, 1200), between(0, 240), between(0.6, 1.7), "#fff", { opacity: sky.dark * 1.3 })),
    [90, 58].map((radius) => disc(...sun, radius, sky.sun, { opacity: 0.14 })),
    disc(...sun, 32, sky.sun),
    svg("g", { class: "clouds" }, times(5, cloud)),
    ridge(between(205, 245), between(20, 55), 0.68),
    ridge(280, 22, 0.46),
    tower(pick([230, 330, 870, 970]), between(130, 180), 0.3),
    row(14, 312, 0.6, 0.4),
    ridge(322, 7, 0.25),
    row(8, 345, 1, 0.06),
    ridge(352, 4, 0),
    times(26, () => box(between(0, 1200), between(366, 415), between(14, 46), 4, NIGHT, { rx: 2, opacity: 0.12 })),
  );
}

const SKINS = ["#f6d3b3", "#eab98f", "#d69c6e", "#b57a50", "#8d5a3b"];
const HAIRS = ["#2a2126", "#4d3024", "#8a4a2a", "#c9a060", "#cfcac4"];
const CLOTHS = ["#b8483a", "#2f6f8f", "#3f7d5a", "#d29a35", "#6d4f93", "#33466b", "#a8557a", "#2b8585"];
const INK = "#2b2024";
const MOUTHS = { calm: "M45 60q5 3 10 0", glad: "M43 58q7 8 14 0", sour: "M45 62q5-3 10 0" };
const HATS = [
  (cloth) => [shape("M33 31q0-20 17-20t17 20z", cloth), box(33, 24, 34, 5, "#f0d9a0"), box(18, 28, 64, 6, cloth, { rx: 3 })],
  (cloth) => [shape("M29 35q0-21 21-21t21 21z", cloth), box(27, 29, 46, 8, mix(cloth, "#fff", 0.3), { rx: 4 })],
  (cloth) => [shape("M29 37q2-19 21-19t21 19q-21-8-42 0", cloth), shape("M69 33l13-3-4 8 4 8-13-8", cloth)],
  (cloth) => [shape("M17 33q12-3 18-15 15-8 30 0 6 12 18 15-33 7-66 0", mix(cloth, INK, 0.4)), disc(50, 25, 3, "#f2c14e")],
  (_, hair) => disc(50, 17, 8, hair),
  (_, hair) => times(6, (i) => disc(32 + i * 7.2, 31 - Math.sin((i / 5) * Math.PI) * 9, 7.5, hair)),
];

/** A person, from the chest up. `mood` is calm, glad or sour. */
export function portrait(name, mood = "calm") {
  const [between, pick] = chance(name);
  const [skin, hair, coat, trim, hat] = [SKINS, HAIRS, CLOTHS, CLOTHS, HATS].map(pick);
  const [jaw, brow, hasGlasses] = [between(18, 21), between(-1.5, 1.5), between(0, 1) < 0.22];
  const both = (draw) => [-1, 1].map(draw);
  return svg(
    "svg",
    { class: "portrait", viewBox: "0 0 100 110", "aria-hidden": "true" },
    box(28, 22, 44, between(26, 40), hair, { rx: 18 }),
    shape("M10 110q0-30 30-34h20q30 4 30 34z", coat),
    shape("M40 76l10 34 10-34z", "#f4ead6"),
    both((side) => shape(`M${50 + side * 10} 75l${side * 10} 5L50 110z`, mix(coat, INK, 0.3))),
    box(43, 62, 14, 18, mix(skin, INK, 0.15), { rx: 6 }),
    box(37, 72, 26, 9, mix(trim, "#fff", 0.25), { rx: 4.5 }),
    both((side) => disc(50 + side * jaw, 50, 4, mix(skin, INK, 0.08))),
    svg("ellipse", { cx: 50, cy: 47, rx: jaw, ry: 22, fill: skin }),
    shape(`M29 46q-2-25 21-25t21 25q-6-7-${between(8, 28)}-13Q36 38 29 46`, hair),
    both((side) => [
      disc(50 + side * 8, 48, 2.1, INK),
      disc(50 + side * 12, 55, 3.6, "#e0604f", { opacity: 0.22 }),
      line(`M${50 + side * 5} ${42 + brow}L${50 + side * 11} ${42 - brow}`, mix(hair, INK, 0.4), 1.7),
      hasGlasses && disc(50 + side * 8, 48, 6.5, "#ffffff30", { stroke: INK, "stroke-width": 1.1 }),
    ]),
    line("M50 50q-3 5 1 5", mix(skin, INK, 0.3), 1.4),
    line(MOUTHS[mood], "#7a3430", 1.9),
    hat(trim, hair),
  );
}

/** A banner for a stage. */
export function banner(name) {
  const [, pick] = chance(name);
  const cloth = pick(CLOTHS);
  const signs = [
    "M50 30l5 11 12 1-9 8 3 12-11-6-11 6 3-12-9-8 12-1z",
    "M50 28l13 18-13 18-13-18z",
    "M34 60l11-26 7 14 5-7 9 19z",
    "M56 30a17 17 0 1 0 9 25 14 14 0 0 1-9-25",
    "M54 27L39 49h9l-3 17 16-24h-9z",
  ];
  return svg(
    "svg",
    { class: "portrait", viewBox: "0 0 100 110", "aria-hidden": "true" },
    line("M50 110V8M24 17h52", "#4a3428", 4),
    disc(50, 7, 4.5, "#f2c14e"),
    shape("M27 17h46v70L50 73 27 87z", cloth),
    line("M31 22v58l19-12 19 12V22", "#ffffff55", 1.2),
    shape(pick(signs), "#f8ecd0"),
  );
}

/** A die that shows `face`. */
export function die(face) {
  return svg(
    "svg",
    { class: "die", viewBox: "0 0 100 100", "aria-hidden": "true" },
    shape("M50 3l41 23v48L50 97 9 74V26z", "currentColor"),
    shape("M50 17l31 54H19z", "#ffffff26"),
    line("M50 3v14L9 26l10 45L9 74m41-57l41 9-10 45 10 3M19 71l31 26 31-26", "#ffffff50", 1.5),
    svg("text", { x: 50, y: 63, fill: "#fff", "text-anchor": "middle" }, String(face)),
  );
}
