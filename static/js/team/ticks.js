// The All and None buttons above a list of checkboxes.

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.dataset.tick) return;
  for (const box of target.closest(".ticks")?.querySelectorAll("input") ?? []) {
    box.checked = target.dataset.tick === "all";
  }
});
