// The controls that form.py wrote. Whatever a reader typed or a link held goes in as text.

/** @import { Frame } from "./types.js" */
/** @typedef {HTMLInputElement | HTMLSelectElement} Control */
import { all, part } from "../../render/js/dom.js";

/**
 * Swaps in another operator's controls. The operator picker is the page's own, and stays, as does an open fold.
 * @param {HTMLElement} form
 * @param {string} html
 */
export function replaceForm(form, html) {
  const picker = form.querySelector(".av-operator");
  const hadFocus = form.contains(document.activeElement) && !picker?.contains(document.activeElement);
  const fresh = Object.assign(document.createElement("div"), { innerHTML: html });
  const [row, freshRow] = [part(form, "row"), part(fresh, "row")];
  // The picker is never moved, or it would lose its focus and what is being typed in it.
  for (const field of all(row, ":scope > :not(.av-operator)")) field.remove();
  row.append(...freshRow.children);
  for (const selector of [".av-more .av-row", ".av-tabs"]) all(form, selector)[0].replaceWith(all(fresh, selector)[0]);
  if (hadFocus) presetMenu(form).focus({ preventScroll: true });
}

/**
 * @param {HTMLElement} form
 * @param {Frame} frame
 * @param {Map<string, string>} typed what is newer than the frame
 * @param {string} bitTitle
 */
export function fillForm(form, frame, typed, bitTitle) {
  for (const field of all(form, ".av-setting")) {
    const [control] = /** @type {Control[]} */ (all(field, "[name]"));
    const { name } = control;
    setText(control, typed.get(name) ?? frame.texts[name]);
    if (name in frame.switches) setSwitches(part(field, "bits"), name, frame.switches[name], bitTitle);
    const isWrong = frame.problem?.control === name;
    control.ariaInvalid = String(isWrong);
    if (isWrong) field.closest(".av-more")?.setAttribute("open", "");
  }
  const lengths = /** @type {HTMLInputElement[]} */ (all(form, ".av-setting input")).map(({ value }) => value.length);
  form.parentElement?.style.setProperty("--av-longest", String(Math.max(0, ...lengths)));
  presetMenu(form).value = Object.keys(frame.edits).length ? "" : frame.preset;
  for (const tab of all(form, "[data-view]")) tab.ariaPressed = String(tab.dataset.view === frame.view);
}

/** @param {HTMLElement} form */
export function presetMenu(form) {
  return /** @type {HTMLSelectElement} */ (form.querySelector(".av-picker select"));
}

/**
 * @param {Control} control
 * @param {string} text
 */
function setText(control, text) {
  const isMissing = control instanceof HTMLSelectElement && ![...control.options].some(({ value }) => value === text);
  if (isMissing) control.add(new Option(text, text));
  if (control.value !== text) control.value = text;
  control.style.setProperty("--av-length", String(text.length));
}

/**
 * @param {HTMLElement} holder
 * @param {string} name
 * @param {boolean[]} bits
 * @param {string} title
 */
function setSwitches(holder, name, bits, title) {
  while (holder.children.length > bits.length) holder.lastChild?.remove();
  bits.forEach((isSet, bit) => {
    const button = all(holder, "button")[bit] ?? holder.appendChild(document.createElement("button"));
    button.textContent = String(bit);
    button.title = title.replaceAll("{bit}", String(bit)).replace("{name}", name);
    button.ariaPressed = String(isSet);
    Object.assign(button.dataset, { mask: name, bit });
  });
}
