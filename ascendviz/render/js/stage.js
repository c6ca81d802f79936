// Fits a picture to its room. It reflows if it can, shrinks a little, and then scrolls sideways with a sign.

/** @import { Drawing, Scene } from "./scene.js" */
import { all, part } from "./dom.js";
import { Motion } from "./motion.js";

const SMALLEST_SCALE = 0.84; // but on a phone, the drawing's legible scale
const NARROW_SCALE = 1.2; // the most that a narrow drawing grows to fill its room
const HIDDEN_PIXELS = 8; // less than this is only margin

export class Stage {
  overflow = 0;
  /** @type {{ drawing: Drawing, marks: Element, motion: Motion } | undefined} */
  #narrow;

  /**
   * @param {HTMLElement} root
   * @param {Scene} scene
   */
  constructor(root, scene) {
    this.root = root;
    this.scene = scene;
    this.scroller = part(root, "scroll");
    const marks = part(root, "marks").children[0];
    this.wide = { drawing: /** @type {Drawing} */ (scene), marks, motion: new Motion(marks) };
    this.shown = this.wide;
    this.scroller.addEventListener("scroll", () => this.showSigns());
  }

  get narrow() {
    const drawing = this.scene.narrow;
    if (drawing && !this.#narrow) {
      const marks = all(/** @type {HTMLTemplateElement} */ (part(this.root, "narrow")).content, "g")[0];
      this.#narrow = { drawing, marks, motion: new Motion(marks) };
    }
    return this.#narrow;
  }

  /**
   * Shows the widest layout that fits, and returns it.
   * @param {number} room is 0 while the picture is hidden
   */
  fit(room) {
    const isPhone = room > 0 && room < this.scene.phone;
    /** @param {Drawing} drawing */
    const least = (drawing) => (isPhone ? drawing.legibleScale : SMALLEST_SCALE);
    /** @param {Drawing} drawing */
    const fitting = (drawing) => drawing.layouts.findIndex(([width]) => width * least(drawing) <= room);
    const wanted = (room > 0 && (isPhone || fitting(this.scene) < 0) && this.narrow) || this.wide;
    if (wanted !== this.shown) this.shown.marks.replaceWith(wanted.marks);
    this.shown = wanted;

    const { drawing, marks } = wanted;
    const layout = /** @type {Drawing["layouts"][0]} */ (drawing.layouts.at(fitting(drawing)));
    const [width, height, origins] = layout;
    for (const group of all(marks, "[data-panel]")) {
      group.setAttribute("transform", `translate(${origins[Number(group.dataset.panel)].join(" ")})`);
    }
    for (const group of all(marks, "[data-layout]")) {
      group.setAttribute("display", drawing.layouts[Number(group.dataset.layout)] === layout ? "inline" : "none");
    }
    const sizes = { width, height, least: least(drawing), most: wanted === this.wide ? 1 : NARROW_SCALE };
    const { style } = part(this.root, "stage");
    for (const [name, value] of Object.entries(sizes)) style.setProperty(`--av-${name}`, String(value));
    this.root.classList.toggle("av-phone", isPhone);
    this.overflow = width * sizes.least - room;
    this.showSigns();
    return layout;
  }

  showSigns() {
    const before = this.overflow > 0 ? this.scroller.scrollLeft : 0;
    part(this.root, "before").hidden = before < HIDDEN_PIXELS;
    part(this.root, "after").hidden = this.overflow - before < HIDDEN_PIXELS;
  }

  /**
   * Scrolls sideways to what a step alone shows, if none of that is in sight.
   * @param {number} step
   */
  follow(step) {
    if (this.overflow <= 0) return;
    const { left, right } = this.scroller.getBoundingClientRect();
    const middles = all(this.shown.marks, `[data-steps^="${step} ${step + 1} "]`)
      .map((mark) => mark.getBoundingClientRect())
      .filter(({ width }) => width)
      .map(({ x, width }) => x + width / 2);
    if (middles.length && !middles.some((x) => x > left && x < right)) {
      this.scroller.scrollBy({ left: middles[0] - (left + right) / 2 });
    }
  }
}
