/** @import {Ranked} from "../scus.js" */
/** @import {Desk} from "./desk.js" */
import { byId, draw, h } from "../dom.js";
import { keyCap } from "../keys.js";
import { labelOf, UNLIKELY, weightBadge } from "../scus.js";

/**
 * @param {Desk} desk
 * @param {Ranked} scu
 */
export function scuRow(desk, scu) {
  const isUnfolded = desk.unfolded.has(scu.number);
  const isMatched = Object.values(desk.session.work.matches).some((match) => match.scu === scu.number);
  const unfold = { "data-do": "unfold", "data-scu": scu.number, "aria-expanded": isUnfolded, tabindex: -1 };
  const match = { "data-do": "match", "data-scu": scu.number, tabindex: -1, "aria-label": `Match SCU ${scu.number}` };
  return h(
    `div.scu.tier-${scu.tier}.${desk.active?.scu === scu.number ? "active" : ""}`,
    {},
    h("button.plain", unfold, weightBadge(scu), labelOf(scu), reviewBadge(desk, scu), isMatched && tick()),
    desk.session.setup.editable && h("button.small", match, "Match"),
    isUnfolded && wordings(desk, scu),
  );
}

/**
 * @param {Desk} desk
 * @param {Ranked} scu
 */
export function reviewBadge(desk, scu) {
  return desk.session.work.fields.review?.includes(scu.number) && h("span.badge.warning", {}, "Changed");
}

/**
 * @param {Desk} desk
 * @param {Ranked} scu
 */
export function wordings({ scus }, scu) {
  const rows = scus
    .inModelOrder(scu)
    .map((contributor) =>
      h(
        "div.contributor",
        {},
        h("b", {}, scus.modelTag(contributor.model)),
        h("span", { dir: "auto" }, scus.wording(contributor)),
      ),
    );
  const comment = scu.comment && h("p.comment", { dir: "auto" }, scu.comment);
  return h(
    "div.wordings",
    {},
    comment,
    rows.length ? rows : h("p.hint", {}, "This SCU was typed, and has no wordings."),
  );
}

function tick() {
  return h("span.tick", { title: "Matched in this peer" }, "✓");
}

/** @param {Desk} desk */
export function drawSuggestions(desk) {
  const { target, cursor, reader, scus } = desk;
  byId("likely").hidden = !desk.peer.help.length;
  const here = target ? desk.matchesAt(target) : [];
  const rows = desk.suggestions.map(({ scu: number, words, probability, digit }) => {
    const scu = /** @type {Ranked} */ (scus.get(number));
    const shared = [...new Set(words.map((word) => reader.slice(word)))].join(" · ");
    return h(
      `button.plain.suggestion.${probability < UNLIKELY ? "unlikely" : ""}`,
      {
        "data-do": "accept",
        "data-digit": digit,
        title: [scu.label, ...scus.wordings(scu)].join("\n• "),
        tabindex: -1,
      },
      keyCap(digit),
      h("span.lines", {}, labelOf(scu), h("span.hint", { dir: "auto" }, shared || "No shared words")),
      here.some((match) => match.scu === number) && tick(),
    );
  });
  draw(byId("likely"), [h("h2.pane-title", {}, `Likely for this ${cursor.span ? "selection" : "sentence"}`), ...rows]);
}

/** @param {Desk} desk */
export function drawDock(desk) {
  const { session, cursor, reader, active, reusable, scus } = desk;
  const { keys } = session;
  const units = desk.matches;
  const repetitions = units.filter((match) => match.repeats).length;
  const unmatched = units.filter((match) => match.scu === null).length;
  /** @param {number} count @param {string} noun */
  const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
  draw(byId("tally"), [
    reader.sentences.length
      ? `Sentence ${cursor.sentence + 1} of ${reader.sentences.length} · `
      : "This summary is empty · ",
    `${counted(units.length - repetitions - unmatched, "SCU")} · ${counted(repetitions, "repetition")} · ${unmatched} unmatched`,
  ]);
  byId("dock").hidden = !session.setup.editable;
  draw(byId("actions"), [
    keys.button("search", cursor.span ? "Match the selection to…" : "Match the sentence to…"),
    keys.button("no-scu", "No SCU"),
    keys.button("next", "Next sentence"),
    desk.isAtTheEnd && h("span.hint.clipped", {}, "This is the last. F finishes."),
    keys.button("snap", cursor.snaps ? "Snap: words" : "Snap: off", "quiet.push"),
  ]);
  if (reusable) {
    const decision = reusable.length ? "as the margin shows" : "and had no match";
    draw(byId("offers"), [
      keys.button("reuse", "Reuse", "primary"),
      h("span.hint.clipped", {}, `This sentence was judged before, ${decision}.`),
    ]);
  } else if (active) {
    draw(byId("offers"), [
      h("span.hint.clipped", { dir: "auto" }, active.comment || (scus.get(active.scu)?.label ?? "No SCU")),
      keys.button("rematch", "Other SCU", "push"),
      keys.button("resize", "Resize"),
      keys.button("add-part", "Add part"),
      keys.button("comment", "Comment"),
      keys.button("remove", "Remove", "danger"),
    ]);
  } else {
    draw(byId("offers"), [
      h(
        "span.hint.clipped",
        {},
        "Choose the SCUs that this sentence expresses. Select some of its words first to match only those.",
      ),
    ]);
  }
}
