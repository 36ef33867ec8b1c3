/** @import {Command} from "../keys.js" */
/** @import {ScuList} from "../scu_list.js" */
/** @import {Desk} from "./desk.js" */
import { askText } from "../dialogs.js";
import { overlap } from "../offsets.js";
import { DIGITS } from "./shortlist.js";

/**
 * What can be done with the current sentence or selection.
 * @param {Desk} desk
 * @returns {Command[]}
 */
export function sentenceCommands(desk) {
  const { session, cursor } = desk;
  const group = "The sentence or selection";
  const when = () => session.setup.editable && desk.target;
  function next() {
    if (desk.isAtTheEnd) session.say("That was the last sentence. Press F to finish.");
    else desk.goToSentence(cursor.sentence + 1);
  }
  return [
    {
      group,
      name: "accept",
      keys: DIGITS,
      shown: "1–9, 0",
      title: "Match a suggested SCU",
      when: () => when() && desk.suggestions.length,
      run(data, key) {
        const suggestion = desk.shortlist.byDigit.get(data.digit ?? key);
        if (suggestion) desk.match(suggestion.scu, cursor.span ?? suggestion.span, "suggested");
      },
    },
    { name: "match", title: "Match this SCU", when, run: (data) => desk.match(Number(data.scu)) },
    { group, name: "no-scu", keys: ["u"], title: "Mark it as a unit with no SCU", when, run: () => desk.match(null) },
    {
      group,
      name: "reuse",
      keys: ["r"],
      title: "Reuse the earlier decision, and go on",
      when: () => when() && desk.reusable,
      run() {
        if (desk.reusable?.length) session.act("add_matches", { units: desk.reusable, origin: "reused" });
        next();
      },
    },
    { group, name: "next", keys: ["Enter", "ArrowDown"], title: "Next sentence", repeats: true, run: next },
    {
      group,
      keys: ["ArrowUp"],
      title: "Previous sentence",
      repeats: true,
      run: () => desk.goToSentence(cursor.sentence - 1),
    },
  ];
}

/**
 * What can be done with the match in hand.
 * @param {Desk} desk
 * @param {ScuList} list
 * @returns {Command[]}
 */
export function matchCommands(desk, list) {
  const { session, cursor } = desk;
  const group = "The open match";
  const when = () => session.setup.editable && desk.active;
  const partUnderSelection = () => desk.active?.parts.find((part) => cursor.span && overlap(part, cursor.span));
  /** @param {number | undefined} number */
  function open(number) {
    const start = session.work.matches[number ?? 0]?.parts[0];
    if (start && !cursor.span) cursor.place(desk.reader, start[0]);
    if (start) desk.reader.reveal(start);
    desk.activate(number);
    list.reveal(desk.active?.scu ?? undefined);
  }
  return [
    { name: "open-match", title: "Open this match", run: (data) => open(Number(data.match)) },
    {
      group,
      keys: ["j", "k"],
      title: "Open the next or previous match",
      repeats: true,
      run(_, key) {
        const { matches, sentence } = desk;
        const index = matches.findIndex((match) => match.number === desk.activeNumber);
        const first = (sentence && desk.matchesAt(sentence)[0]) ?? matches[0];
        open((index < 0 ? first : (matches[index + (key === "j" ? 1 : -1)] ?? matches[index]))?.number);
      },
    },
    {
      group,
      name: "rematch",
      keys: ["v"],
      title: "Give it another SCU",
      when,
      run() {
        const match = desk.activeNumber;
        list.ask({
          question: "Match it to which SCU instead?",
          pick: (scu) => session.act("rematch", { match, scu: scu.number }),
        });
      },
    },
    {
      group,
      name: "resize",
      keys: ["s"],
      title: "Resize its span to the selection",
      when: () => when() && partUnderSelection(),
      run() {
        session.act("resize_part", { match: desk.activeNumber, old: partUnderSelection(), new: cursor.span });
        desk.dropSelection();
      },
    },
    {
      group,
      name: "add-part",
      keys: ["p"],
      title: "Add the selection as a further part",
      when: () => when() && cursor.span,
      run() {
        session.act("add_part", { match: desk.activeNumber, part: cursor.span });
        desk.dropSelection();
      },
    },
    {
      group,
      name: "comment",
      keys: ["c"],
      title: "Comment on it",
      when,
      async run() {
        const match = desk.activeNumber;
        const comment = await askText("Comment on the match", desk.active?.comment ?? "");
        if (comment !== null) session.act("comment_on_match", { match, comment });
      },
    },
    {
      group,
      name: "remove",
      keys: ["x", "Delete", "Backspace"],
      shown: "x",
      title: "Remove it",
      when,
      run: () => session.act("remove_match", { match: desk.activeNumber }),
    },
  ];
}
