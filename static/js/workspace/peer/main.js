import { byId, draw, h } from "../dom.js";
import { checklistMode } from "./checklist.js";
import { Desk } from "./desk.js";
import { spanMode } from "./spans.js";

/** @typedef {{list: import("../scu_list.js").ScuList, draw(): void}} Mode */

const desk = new Desk({ redraw, changed, reveal });
const { session } = desk;
const { editable, checklist, score_url } = session.setup;
const mode = checklist ? checklistMode(desk) : spanMode(desk);
const needsReview = () => Boolean(session.work.fields.review?.length);
const isDone = () => !editable || (session.isFinished && !needsReview());

function redraw() {
  mode.list.draw();
  mode.draw();
  byId("review-notice").hidden = !needsReview();
  draw(byId("state"), [
    session.isFinished && h("span.badge.finished", {}, "Finished"),
    editable && session.isFinished && session.keys.button("reopen", "Reopen", "quiet"),
    session.keys.button("finish", isDone() ? "Next" : needsReview() ? "Reviewed" : "Finish", "primary"),
  ]);
}

async function changed() {
  redraw();
  if (!score_url) return;
  const { revision } = session.work;
  const score = await session.get(score_url);
  if (score && revision === session.work.revision) {
    draw(byId("score"), [`Modified score ${score.modified.toFixed(3)} · D = ${score.weight}`]);
  }
}

/** @param {number} scu */
function reveal(scu) {
  mode.list.reveal(scu);
}

session.keys.add([
  {
    name: "unfold",
    title: "Show the wordings",
    run({ scu }) {
      if (!desk.unfolded.delete(Number(scu))) desk.unfolded.add(Number(scu));
      mode.list.draw();
    },
  },
  { name: "reopen", title: "Mark it as unfinished, without a score", run: () => session.act("reopen") },
  {
    group: "Anywhere",
    name: "finish",
    keys: ["f"],
    title: "Finish, and go to the next summary",
    async run() {
      const isSaved = isDone() && !session.outbox.queue.length;
      if (isSaved || (await session.act("finish"))) /** @type {HTMLFormElement} */ (byId("onward")).requestSubmit();
    },
  },
]);
session.start();
desk.reader.element.focus({ preventScroll: true });
const linked = Number(new URLSearchParams(location.search).get("scu"));
if (linked) {
  desk.activate(desk.matches.find((match) => match.scu === linked)?.number);
  reveal(linked);
}
