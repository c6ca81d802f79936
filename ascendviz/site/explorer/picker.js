// The box that finds one operator among a hundred. form.py writes its options, each with its names already folded.

import { all } from "../../render/js/dom.js";
import { folded, holds } from "../assets/names.js";

export class Picker {
  /** @type {HTMLElement[]} the options on show, the best first */
  found = [];
  /** @type {HTMLElement | undefined} the one that Enter picks */
  active;
  /** @type {HTMLElement | undefined} */
  chosen;

  /**
   * @param {HTMLElement} field
   * @param {(folder: string, link: string) => void} onPick gets the link of the operator's first preset
   */
  constructor(field, onPick) {
    const [box] = /** @type {HTMLInputElement[]} */ (all(field, "input"));
    this.box = box;
    this.onPick = onPick;
    this.list = all(field, "[role=listbox]")[0];
    this.options = all(field, "[role=option]");
    box.addEventListener("focus", () => box.select());
    box.addEventListener("click", () => this.list.hidden && this.browse());
    box.addEventListener("input", () => this.offer(matching(this.options, box.value)));
    box.addEventListener("blur", () => this.close());
    box.addEventListener("keydown", (event) => this.press(event));
    this.list.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
    for (const option of this.options) option.addEventListener("click", () => this.pick(option));
  }

  /** @param {string} folder is that of the operator in the picture */
  show(folder) {
    this.chosen = this.options.find(({ dataset }) => dataset.folder === folder);
    if (this.list.hidden) this.close();
  }

  browse() {
    this.box.select();
    this.offer(this.options, this.chosen);
  }

  /** @param {HTMLElement[]} found */
  offer(found, active = found.at(0)) {
    this.found = found;
    this.list.replaceChildren(...found);
    this.list.classList.toggle("av-few", found.length < this.options.length);
    this.list.hidden = false;
    this.box.ariaExpanded = "true";
    this.activate(active);
  }

  /** @param {HTMLElement | undefined} option */
  activate(option) {
    this.active?.removeAttribute("aria-selected");
    this.active = option;
    option?.setAttribute("aria-selected", "true");
    option?.scrollIntoView({ block: "nearest" });
    this.box.setAttribute("aria-activedescendant", option?.id ?? "");
  }

  close() {
    this.list.hidden = true;
    this.box.ariaExpanded = "false";
    this.box.value = this.chosen?.firstChild?.textContent ?? "";
    this.activate(undefined);
  }

  /** @param {HTMLElement} option */
  pick(option) {
    const isNew = option !== this.chosen;
    this.chosen = option;
    this.close();
    if (isNew) this.onPick(String(option.dataset.folder), String(option.dataset.link));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { found, active } = this;
    const down = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (down && this.list.hidden) this.browse();
    else if (down && active) this.activate(found.at((found.indexOf(active) + down) % found.length));
    else if (event.key === "Enter" && active) this.pick(active);
    else if (event.key === "Escape") this.close();
    else return;
    event.preventDefault();
  }
}

/**
 * Orders as `names.search` does: the operator of that name, those with it as another name, then names that hold it.
 * @param {HTMLElement[]} options
 * @param {string} text
 */
function matching(options, text) {
  const wanted = folded(text);
  if (!wanted) return options;
  const ranked = options.flatMap((option) => {
    const keys = String(option.dataset.keys).split(" ");
    if (!keys.some((key) => holds(key, wanted))) return [];
    const isCalled = keys.includes(wanted);
    const tests = [
      keys[0] === wanted,
      isCalled && !option.querySelector("i"),
      isCalled,
      keys[0].startsWith(wanted),
      true,
    ];
    return [{ option, rank: tests.indexOf(true), length: keys[0].length }];
  });
  return ranked.sort((one, other) => one.rank - other.rank || one.length - other.length).map(({ option }) => option);
}
