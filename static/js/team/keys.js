// Single-key shortcuts that leave typing and the browser's own shortcuts alone.

/** @param {(key: string) => boolean} handle Gets the key in lower case, and says whether it used it. */
export function onKey(handle) {
  document.addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.matches("textarea, select, [type=text]");
    if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (handle(event.key.toLowerCase())) event.preventDefault();
  });
}
