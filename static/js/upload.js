// Sends what is chosen or dropped, with each file's path: a folder's name can say whose its documents are.

/** @typedef {{ path: string, file: File }} Found */

const form = /** @type {HTMLFormElement} */ (document.querySelector("#upload"));
const statusLine = /** @type {HTMLElement} */ (form.querySelector("[role=status]"));

/** @param {string} name */
const input = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/**
 * @param {string} text
 * @param {boolean} refused
 */
function say(text, refused = false) {
  statusLine.textContent = text;
  statusLine.classList.toggle("refused", refused);
}

/** @param {Found[]} found */
function send(found) {
  const mostBytes = Number(form.dataset.mostBytes);
  const mostFiles = Number(form.dataset.mostFiles);
  if (found.length === 0) return say("There are no files in that.", true);
  if (found.length > mostFiles) return say(`An upload can hold ${mostFiles.toLocaleString()} files. Split it.`, true);
  if (found.reduce((sum, { file }) => sum + file.size, 0) > mostBytes) {
    return say(`An upload can hold ${mostBytes / 2 ** 20} MB. Zip it, or split it.`, true);
  }
  const transfer = new DataTransfer();
  for (const { file } of found) transfer.items.add(file);
  input("files").files = transfer.files;
  input("paths").value = JSON.stringify(found.map(({ path }) => path));
  say(`Uploading ${found.length.toLocaleString()} ${found.length === 1 ? "file" : "files"}…`);
  form.submit();
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Found[]>}
 */
async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  // A reader gives a folder's entries a hundred at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return found.flat();
    found.push(...(await Promise.all(entries.map(filesIn))));
  }
}

/** @param {File} file */
const withPath = (file) => ({ path: file.webkitRelativePath || file.name, file });

form.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement && target.files) send([...target.files].map(withPath));
});

// A drop anywhere on the page counts: one that missed the box would make the browser open the file.
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.add("over");
});
document.addEventListener("dragleave", () => form.classList.remove("over"));
document.addEventListener("drop", async (event) => {
  event.preventDefault();
  form.classList.remove("over");
  const dropped = [...(event.dataTransfer?.items ?? [])].map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry ? filesIn(entry) : file ? [withPath(file)] : [];
  });
  say("Reading…");
  try {
    send((await Promise.all(dropped)).flat());
  } catch {
    say("The browser could not read all of that. Zip it, and drop the zip.", true);
  }
});

// Back brings the page out of the browser's cache as it was left.
window.addEventListener("pageshow", ({ persisted }) => {
  if (persisted) location.reload();
});
