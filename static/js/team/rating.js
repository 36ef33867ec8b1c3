// Rating from the keyboard: a digit answers the scale at hand and moves on, and Enter finishes.
import { autosave } from "./autosave.js";
import { onKey } from "./keys.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("rating"));
const scales = [...form.querySelectorAll("fieldset")];

/** @param {Element} scale */
const isOpen = (scale) => !scale.querySelector(":checked");

/** @param {Element | undefined} scale */
function goTo(scale) {
  const target = scale
    ? (scale.querySelector(":checked") ?? scale.querySelector("input"))
    : form.querySelector("button");
  if (target instanceof HTMLElement) target.focus();
}

/** @param {string} digit On a scale from 1 to 10, 0 stands for 10. */
function answer(digit) {
  const scale = scales.find((one) => one.matches(":focus-within")) ?? scales.find(isOpen) ?? scales.at(-1);
  const point = [...(scale?.querySelectorAll("input") ?? [])].find((input) => input.value.endsWith(digit));
  if (!scale || !point) return;
  point.click();
  goTo(scales[scales.indexOf(scale) + 1] ?? scales.find(isOpen));
}

autosave(form);
onKey((key) => {
  if (/^[0-9]$/.test(key)) answer(key);
  else if (key === "enter" && document.activeElement === document.body) form.requestSubmit();
  else return false;
  return true;
});
goTo(scales.find(isOpen));
