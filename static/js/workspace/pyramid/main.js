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
    : "No SCUs yet. Type the first fact above.",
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

document.addEventListener("mouseover", (event) =>
  paint("lit", bench.marksOf(bench.scus.get(rowAt(event)?.dataset.scu))),
);

typing.addEventListener("submit", (event) => {
  event.preventDefault();
  const label = String(new FormData(typing).get("label")).trim();
  typing.reset();
  if (label) session.make("type_scu", { label }, (number) => bench.show(bench.scus.get(number)));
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
session.start();
bench.show(bench.active);
(marksText ? bench.readers[0].element : byId("new-label")).focus({ preventScroll: true });
