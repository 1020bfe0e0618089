// Inputs whose value cannot be typed as it is written: dates, times and sliders.

import { aria } from "../base/channel.js";
import * as dom from "../base/dom.js";
import { closest } from "../base/tree.js";
import { markedRole } from "../model/roles.js";
import { isBareRange, thumbsOf } from "../target/field_kinds.js";
import { afterInput, onElement } from "../target/refs.js";
import { announce } from "./fields.js";

/** @type {Record<string, string>} */
const EXAMPLES = {
  date: "2026-03-31",
  time: "14:30",
  month: "2026-03",
  week: "2026-W14",
  "datetime-local": "2026-03-31T14:30",
  color: "#336699",
};
const MUTE_LIFE = 3000;

/** The value that was put in unseen, and whether the page has heard of it since. */
let preset = { value: "", heard: false, mutedUntil: 0 };

for (const type of ["keydown", "keyup", "beforeinput", "input", "change"]) {
  addEventListener(
    type,
    (event) => {
      if (performance.now() < preset.mutedUntil) event.stopImmediatePropagation();
      else preset.heard ||= type === "input";
    },
    { capture: true },
  );
}

/** How a value must be written, or null if the input takes this one. @param {HTMLInputElement} input @param {string} text */
function objectionTo(input, text) {
  const trial = /** @type {HTMLInputElement} */ (dom.cloneNode(input));
  trial.value = text;
  if (input.type === "range") {
    const fits = text !== "" && Number(trial.value) === Number(text);
    return fits ? null : `a number from ${input.min || 0} to ${input.max || 100} in steps of ${input.step || 1}`;
  }
  const taken = input.type === "color" ? trial.value === text.toLowerCase() : trial.value !== "" || text === "";
  return taken ? null : EXAMPLES[input.type];
}
export const objection = onElement(objectionTo);

/** Put a value in, and keep keys from the page until `unmute`. From this world the setter is the native one. */
export const putPreset = afterInput(async (/** @type {HTMLInputElement} */ input, /** @type {string} */ text) => {
  const format = objectionTo(input, text);
  if (format) return { format };
  dom.focus(input, { preventScroll: true });
  await new Promise((resolve) => queueMicrotask(() => resolve(null))); // A framework may draw the old value on focus.
  input.value = text;
  preset = { value: input.value, heard: false, mutedUntil: performance.now() + MUTE_LIFE };
  return { value: input.value };
});

/** Says whether the key that the page did not hear has moved the value. */
export const unmute = afterInput((/** @type {HTMLInputElement} */ input) => {
  preset.mutedUntil = 0;
  return input.value !== preset.value;
});

/** Tell the page of the value by script, unless a real key has. Says whether it had to. */
export const announcePreset = afterInput((/** @type {HTMLInputElement} */ input) => {
  preset.mutedUntil = 0;
  const nearly = input.type === "range" && input.step === "any" && input.value !== preset.value;
  if (preset.heard && !nearly) return false;
  input.value = preset.value;
  announce(input, "input", "change");
  return true;
});

export const sliderFacts = afterInput((/** @type {Element} */ thumb) => {
  const slider = closest(thumb, (each) => /^(slider|spinbutton)$/.test(markedRole(each))) ?? thumb;
  const input = slider instanceof HTMLInputElement ? slider : null;
  const now = input?.value ?? aria(slider, "valuenow") ?? "";
  return {
    // One element may speak for both of its handles, as "20|70".
    now: slider === thumb ? now : (now.split(/[|,;]/)[thumbsOf(slider).indexOf(thumb)] ?? now),
    text:
      slider === thumb ? (aria(slider, "valuetext") ?? "") || (now ? "" : (dom.textContent(slider) ?? "").trim()) : "",
    min: input ? input.min || "0" : (aria(slider, "valuemin") ?? ""),
    max: input ? input.max || "100" : (aria(slider, "valuemax") ?? ""),
    draggable: markedRole(slider) === "slider",
    native: isBareRange(slider),
    vertical: (aria(slider, "orientation") ?? "") === "vertical",
  };
});
