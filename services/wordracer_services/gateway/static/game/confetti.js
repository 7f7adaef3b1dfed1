const COLOURS = ["#ff5a5f", "#ffc933", "#2fc46b", "#3aa6ff", "#a970ff", "#ff8fc7"];
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const layer = document.querySelector(".confetti");

export function throwConfetti(pieces) {
  if (calm.matches) return;
  for (let index = 0; index < pieces; index++) {
    const piece = layer.appendChild(document.createElement("i"));
    const [across, up] = [Math.random() * 100 - 50, 10 + Math.random() * 42];
    const turn = Math.random() * 900 - 450;
    const at = (share, down) =>
      `translate(${across * share}vw, ${down}vh) rotate(${turn * share}deg)`;
    piece.style.background = COLOURS[index % COLOURS.length];
    const flight = [
      { transform: at(0, 0), easing: "cubic-bezier(.1, .8, .4, 1)" },
      { transform: at(0.75, -up), offset: 0.35, opacity: 1, easing: "ease-in" },
      { transform: at(1, 45 - up), opacity: 0 },
    ];
    piece.animate(flight, 1000 + Math.random() * (300 + 12 * pieces)).onfinish = () =>
      piece.remove();
  }
}
