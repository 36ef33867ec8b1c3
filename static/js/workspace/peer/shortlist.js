/** @import {Suggestion} from "../types.js" */

/** @typedef {Suggestion & {digit: string}} Offer */

export const DIGITS = [..."1234567890"];

/**
 * The SCUs on offer within one sentence. A person may read the list, select words and press a digit without looking
 * again, so an SCU keeps its row and its digit. One that a selection brings in gets a digit that the sentence left over.
 */
export class Shortlist {
  /** @param {Suggestion[]} suggestions for the whole sentence */
  constructor(suggestions) {
    /** @type {Offer[]} */
    this.rows = suggestions.map((suggestion, index) => ({ ...suggestion, digit: DIGITS[index] }));
    this.forSentence = this.rows;
    /** Every digit in use, the one shown longest ago first. */
    this.byDigit = new Map(this.rows.map((offer) => [offer.digit, offer]));
  }

  /** @param {Suggestion[]} suggestions for a selection */
  narrow(suggestions) {
    const likely = new Map(suggestions.map((suggestion) => [suggestion.scu, suggestion]));
    const digitOf = new Map(Array.from(this.byDigit.values(), ({ scu, digit }) => [scu, digit]));
    const isSpare = (/** @type {string} */ digit) => {
      const offer = this.byDigit.get(digit);
      return !offer || !(likely.has(offer.scu) || [...this.forSentence, ...this.rows].some((o) => o.digit === digit));
    };
    const spare = [...DIGITS.filter((digit) => !this.byDigit.has(digit)), ...this.byDigit.keys()].filter(isSpare);
    const newcomers = suggestions.filter(({ scu }) => !this.rows.some((row) => row.scu === scu));
    const fresh = newcomers.flatMap((suggestion) => {
      const digit = digitOf.get(suggestion.scu) ?? spare.shift();
      return digit ? [{ ...suggestion, digit }] : [];
    });
    this.rows = this.rows.map((row) =>
      likely.has(row.scu) ? { ...row, ...likely.get(row.scu) } : (fresh.shift() ?? row),
    );
    for (const row of this.rows) {
      this.byDigit.delete(row.digit);
      this.byDigit.set(row.digit, row);
    }
  }
}
