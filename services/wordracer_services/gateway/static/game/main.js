// The game page: one turn after another, for a class's children or for a guest.

import { pickChild } from "./grid.js";
import { recall } from "./memory.js";
import { explain } from "./notices.js";
import { tameGestures } from "./touch.js";
import { takeTurn } from "./turn.js";

async function run(words) {
  for (;;) {
    try {
      await takeTurn(recall() ?? (words ? { words } : { child: await pickChild() }));
    } catch (problem) {
      await explain(problem);
    }
  }
}

tameGestures();
run(JSON.parse(document.querySelector("main").dataset.guestWords));
