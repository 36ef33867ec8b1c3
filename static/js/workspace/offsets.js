/** @import {Span} from "./types.js" */

/** Converts between the server's code points and the browser's UTF-16 units. */
export class Offsets {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
    this.units = [0];
    this.points = [0];
    for (const character of text) {
      this.units.push(this.points.length - 1 + character.length);
      for (let unit = 0; unit < character.length; unit++) this.points.push(this.units.length - 1);
    }
    this.length = this.units.length - 1;
  }

  /** @param {Span} span */
  slice([start, end]) {
    return this.text.slice(this.units[start], this.units[end]);
  }

  /** @param {Span[]} parts */
  wording(parts) {
    return parts.map((part) => this.slice(part)).join(" … ");
  }
}

/**
 * @param {Span} a
 * @param {Span} b
 */
export function overlap(a, b) {
  return a[0] < b[1] && b[0] < a[1];
}
