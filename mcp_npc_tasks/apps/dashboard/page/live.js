// Follows the game: fetches this page again and changes only what differs, so that the scroll
// position, the focus and every opened call stay as they are.
const PAUSE_MS = 2000;
const main = document.querySelector("main");

function copyAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
}

// Removes a node, and returns the one after it.
function drop(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

function counterpart(child, parent, next) {
  if (child.id) return [...parent.children].find((each) => each.id === child.id);
  return next?.nodeName === child.nodeName && !next.id ? next : undefined;
}

function update(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element)) return void (old.nodeValue = fresh.nodeValue);
  copyAttributes(old, fresh);
  const kept = new Set([...fresh.children].map((child) => child.id));
  for (const child of [...old.children]) if (child.id && !kept.has(child.id)) child.remove();
  let next = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    const same = counterpart(child, old, next);
    // Stray text is dropped, since moving an element past it would take its focus away.
    while (same && next !== same && next instanceof Text) next = drop(next);
    if (same && same === next) next = next.nextSibling;
    else old.insertBefore(same ?? child, next);
    if (same) update(same, child);
  }
  while (next) next = drop(next);
}

// What the reader is at: a call that they have opened, or else the first row on the screen.
function landmark() {
  const isOnScreen = (row) => {
    const { top, bottom } = row.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  };
  const first = (selector) => [...main.querySelectorAll(selector)].find(isOnScreen);
  return first("details[open]") ?? first("article[id], li[id], tr[id]");
}

async function refresh() {
  const response = await fetch(location.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const mark = scrollY > 0 ? landmark() : undefined;
  const top = mark?.getBoundingClientRect().top;
  update(main, page.querySelector("main"));
  if (mark?.isConnected) scrollBy(0, mark.getBoundingClientRect().top - top);
}

for (;;) {
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  if (document.hidden || !document.getElementById("follow").checked) continue;
  document.getElementById("stale").hidden = await refresh().then(() => true, () => false);
}
