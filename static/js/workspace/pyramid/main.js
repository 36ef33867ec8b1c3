import { byId } from "../dom.js";
import { paint } from "../highlights.js";
import { rowAt, ScuList } from "../scu_list.js";
import { Bench } from "./bench.js";
import { enableDragging } from "./dragging.js";
import { contributorCommands, scuCommands } from "./editing.js";
import { pyramidCommands } from "./finishing.js";
import { Help } from "./help.js";
import { markingCommands } from "./marking.js";
import { listCommands, textCommands } from "./navigation.js";
import { drawDock, drawModels, drawOpenScu, scuRow } from "./view.js";

const bench = new Bench({ redraw, reveal });
const { session } = bench;
const { marksText } = bench;
const help = new Help(bench);
const list = new ScuList({
  scus: () => bench.scus,
  row: (scu) => scuRow(bench, scu),
  empty: marksText
    ? "No SCUs yet. Select the words of one fact in a model, and press N."
    : "No SCUs yet. Type the first fact above, or paste a list with one on each line.",
  pick: (scu) => bench.show(scu),
  leave: () => (bench.cursor.reader?.element ?? byId("scus")).focus({ preventScroll: true }),
});
const typing = /** @type {HTMLFormElement} */ (byId("typing"));

function redraw() {
  help.refresh();
  drawModels(bench, help);
  list.draw();
  drawOpenScu(bench);
  drawDock(bench, help);
  typing.hidden = marksText || !bench.isOpen;
  paint("lit", []);
}

/** @param {number} scu */
function reveal(scu) {
  list.reveal(scu);
}

document.addEventListener("mouseover", (event) => {
  const row = rowAt(event);
  const offer = !bench.selection && help.offers.find(({ digit }) => digit === row?.dataset.digit);
  const passage = offer && { reader: bench.readerOf(offer.model), span: offer.parts[0] };
  paint("lit", passage ? [passage] : bench.marksOf(bench.scus.get(row?.dataset.scu)));
  if (passage) passage.reader.reveal(passage.span);
});

/** @param {string} label */
function typeScu(label) {
  if (label.trim()) session.make("type_scu", { label: label.trim() }, (number) => bench.show(bench.scus.get(number)));
}
typing.addEventListener("submit", (event) => {
  event.preventDefault();
  typeScu(String(new FormData(typing).get("label")));
  typing.reset();
});
// The box would run the lines of a pasted list together.
typing.addEventListener("paste", (event) => {
  const lines = event.clipboardData?.getData("text").trim().split("\n") ?? [];
  if (lines.length < 2) return;
  event.preventDefault();
  lines.forEach(typeScu);
});
typing.addEventListener("keydown", ({ key }) => key === "Escape" && list.close());

const typeCommand = {
  group: "The pyramid",
  keys: ["n"],
  title: "Type a new SCU",
  run: () => byId("new-label").focus(),
};
session.keys.add([
  ...(marksText ? [...textCommands(bench), ...markingCommands(bench, list, help)] : [typeCommand]),
  ...listCommands(bench, list),
  ...scuCommands(bench, list),
  ...(bench.readers.length ? contributorCommands(bench, list) : []),
  ...pyramidCommands(bench),
]);
enableDragging(bench);
const marks = {
  "tier-3": "In an SCU, tinted by its weight",
  overlap: "In several SCUs",
  active: "In the open SCU",
  uncovered: "Still in no SCU",
  similar: "May say the same",
};
session.start(marksText ? marks : {});
bench.show(bench.active);
(marksText ? bench.readers[0].element : byId("new-label")).focus({ preventScroll: true });
