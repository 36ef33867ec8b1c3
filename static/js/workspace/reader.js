/** @import {Span} from "./types.js" */
import { Offsets, overlap } from "./offsets.js";

// Where these scripts' words end is a guess, so a selection in them is taken as it was made.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const MEANINGFUL = /[\p{L}\p{N}\p{S}%]/u;

/** A summary on the page. It is a single text node, which highlights paint without changing. */
export class Reader extends Offsets {
  /**
   * @param {HTMLElement} element
   * @param {{id: number, text: string, sentences: Span[]}} summary
   */
  constructor(element, { id, text, sentences }) {
    super(text);
    this.id = id;
    this.element = element;
    this.sentences = sentences;
    this.node = new Text(text);
    element.replaceChildren(this.node);
    this.characters = this.segments("grapheme").filter((span) => this.slice(span).trim());
    this.words = this.segments("word").flatMap((span) => {
      const word = this.slice(span);
      if (UNSPACED.test(word)) return this.characters.filter((character) => overlap(character, span));
      return MEANINGFUL.test(word) ? [span] : [];
    });
  }

  /**
   * @param {"word" | "grapheme"} granularity
   * @returns {Span[]}
   */
  segments(granularity) {
    const segments = new Intl.Segmenter(undefined, { granularity }).segment(this.text);
    return Array.from(segments, ({ index, segment }) => [this.points[index], this.points[index + segment.length]]);
  }

  /** @param {Span} span */
  range([start, end]) {
    const range = new Range();
    range.setStart(this.node, this.units[start]);
    range.setEnd(this.node, this.units[end]);
    return range;
  }

  /**
   * The part of `range` that lies in this text.
   * @param {Range} range
   * @returns {Span | null}
   */
  spanOf(range) {
    if (!range.intersectsNode(this.node)) return null;
    const start = range.startContainer === this.node ? this.points[range.startOffset] : 0;
    return [start, range.endContainer === this.node ? this.points[range.endOffset] : this.length];
  }

  /**
   * Scrolls just far enough to show `span`.
   * @param {Span} span
   */
  reveal(span) {
    const pane = /** @type {HTMLElement} */ (this.element.closest(".scrolls"));
    const box = this.range(span).getBoundingClientRect();
    const view = pane.getBoundingClientRect();
    if (box.top < view.top) pane.scrollTop -= view.top - box.top + 12;
    else if (box.bottom > view.bottom) pane.scrollTop += Math.min(box.bottom - view.bottom + 12, box.top - view.top);
  }
}
