// The class's pictures, among which a child finds their own.

import { listChildren } from "./api.js";
import { Problem } from "./notices.js";
import { showScreen } from "./stage.js";

const REFRESH_MS = 60_000; // Other tablets' games change who has played.
const NOBODY = "This class has no children yet. Add them on the teacher’s page.";

const grid = document.querySelector(".grid");
const tile = document.querySelector("#tile").content.firstElementChild;

export async function pickChild() {
  let pick;
  const picked = new Promise((resolve) => (pick = resolve));
  const fill = (children) => {
    grid.style.setProperty("--across", Math.sqrt(children.length));
    grid.replaceChildren(...children.map((child) => tileOf(child, pick)));
  };
  const children = await listChildren();
  if (!children.length) throw new Problem(NOBODY);
  fill(children);
  showScreen("grid", "Tap your own picture", "prompt");
  const refresh = setInterval(() => listChildren().then(fill, () => {}), REFRESH_MS);
  return picked.finally(() => clearInterval(refresh));
}

function tileOf(child, pick) {
  const item = tile.cloneNode(true);
  item.querySelector("img").src = child.picture;
  item.querySelector("span").textContent = child.name;
  if (child.played_this_week) item.querySelector(".due").remove();
  item.querySelector("button").onclick = () => pick(child);
  return item;
}
