// Small conveniences for every page.

document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) {
    if (target.form?.matches("[data-submit-on-change]")) target.form.requestSubmit();
  }
});

document.addEventListener("submit", (event) => {
  const question = event.target instanceof HTMLFormElement && event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  if (target.matches(".sidebar-toggle")) target.ariaExpanded = String(target.ariaExpanded !== "true");
  if (!target.closest(".menu")) document.querySelector(".menu")?.removeAttribute("open");
  if (target.dataset.copy) {
    navigator.clipboard?.writeText(target.dataset.copy).then(() => {
      target.textContent = "Copied";
    });
  }
});
