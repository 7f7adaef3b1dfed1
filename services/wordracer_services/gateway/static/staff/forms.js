// Small conveniences that any staff page may ask for with a data attribute.

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-back]")) history.back();
  if (target.closest("[data-print]")) print();
  if (target.matches("input[readonly]")) target.select();
});

// What was previewed is what gets saved: after a change, saving waits for a new preview.
document.addEventListener("change", ({ target }) => {
  if (!target.closest("[data-refresh]")) return;
  target.form.querySelector("[name=save]")?.setAttribute("disabled", "");
  target.form.querySelector("#refresh").classList.remove("quiet");
});
