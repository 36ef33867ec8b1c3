// The All and None buttons above a list of checkboxes.

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.dataset.tick) return;
  for (const box of target.closest(".ticks")?.querySelectorAll("input") ?? []) {
    box.checked = target.dataset.tick === "all";
  }
});

// Django refuses a form of more than 1,000 fields, so each list is sent as one.
document.addEventListener("formdata", ({ target, formData }) => {
  for (const list of target instanceof HTMLFormElement ? target.querySelectorAll(".ticks") : []) {
    const name = list.querySelector("input")?.name;
    if (!name) continue;
    formData.set(`${name}-packed`, JSON.stringify(formData.getAll(name)));
    formData.delete(name);
  }
});
