// A clip can be rated only once it and every reference have been heard to the end.

const references = [...document.querySelectorAll("#references audio")];
const heard = new Set();

function update() {
  const prepared = references.every((audio) => heard.has(audio));
  for (const audio of references) audio.nextElementSibling.hidden = !heard.has(audio);
  for (const scale of document.querySelectorAll(".scale")) {
    scale.disabled = !prepared || !heard.has(scale.previousElementSibling);
  }
  const save = document.querySelector("main form button");
  if (save) save.disabled = !document.querySelector(".scale:enabled");
}

for (const audio of document.querySelectorAll("audio")) {
  audio.addEventListener("ended", () => {
    heard.add(audio);
    update();
  });
}
update();
