// The picture check's four pictures. They have no captions, which a child might read.

import { loadPicture } from "./pictures.js";
import { onTouch } from "./touch.js";

const board = document.querySelector(".choices");
const buttons = [...board.querySelectorAll("button")];
let facesShown = [];

export function onChoice(choose) {
  buttons.forEach((button, index) => onTouch(button, () => choose(facesShown[index]?.word)));
}

/** All four appear at once. With none, the board is cleared. */
export async function showChoices(faces = []) {
  facesShown = faces;
  board.hidden = true;
  const pictures = await Promise.all(faces.map((face) => loadPicture(face.picture)));
  if (facesShown !== faces || !faces.length) return;
  buttons.forEach((button, index) => {
    button.setAttribute("aria-label", faces[index].word);
    button.replaceChildren(pictures[index] ?? faces[index].word);
  });
  board.hidden = false;
}

/** The tapped picture is marked alike whether it is right or wrong. */
export function showChoosing(open, chosen) {
  buttons.forEach((button, index) => {
    button.setAttribute("aria-disabled", !open);
    button.toggleAttribute("data-chosen", Boolean(chosen) && facesShown[index]?.word === chosen);
  });
}
