// The form for a board of any size and rule.

import { byId } from "./dom.js";

const form = byId("other");
const { width, height, k, gravity, rule } = form.elements;

/** Opens the form, filled in with a position's game. */
export function offerSizes(position) {
  for (const field of [width, height, k, rule]) field.value = position[field.name];
  gravity.checked = position.gravity;
  form.hidden = false;
  constrain();
  width.select();
}

export function chosenGame() {
  const size = `${width.valueAsNumber}x${height.valueAsNumber}:${k.valueAsNumber}`;
  return gravity.checked ? `connect:${size}` : `mnk:${size}${rule.value === "freestyle" ? "" : `:${rule.value}`}`;
}

/** Only freestyle has gravity, and renju and caro are games of five in a row. */
function constrain() {
  rule.disabled = gravity.checked;
  if (rule.disabled) rule.value = "freestyle";
  k.disabled = /renju|caro/.test(rule.value);
  if (k.disabled) k.value = 5;
}

form.addEventListener("change", constrain);
form.addEventListener("reset", () => (form.hidden = true));
form.addEventListener("keydown", ({ key }) => key === "Escape" && form.reset());
