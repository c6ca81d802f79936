// Linked highlighting. Everything that a spot says and lights came with the scene.

/** @import { Area, Box, Drawing, Origin, Scene, Spot } from "./scene.js" */
import { part, pointIn } from "./dom.js";
import { outline } from "./zoom.js";

const SMALLEST_LIGHT = 3;
const ROUNDING = 0.1;
const MARGIN = 30;
const TOUCH_SCREEN = matchMedia("(hover: none)");

export class Pointer {
  /** @type {Origin[]} */
  origins = [];
  /** @type {Spot | null} */
  lit = null;
  /** @type {string | undefined} */
  answer;

  /**
   * @param {HTMLElement} root
   * @param {Scene} scene
   * @param {boolean} isLive
   */
  constructor(root, scene, isLive) {
    this.scene = scene;
    this.isLive = isLive;
    this.svg = /** @type {SVGSVGElement} */ (part(root, "marks"));
    this.layer = part(root, "lit");
    this.readout = part(root, "readout");
    /** @type {Drawing} */
    this.drawing = scene;
    this.spots = spotsOf(scene);
    /** @type {Spot | null} */
    this.pinned = this.firstPinned;
  }

  /** @returns {Spot | null} the spot that the picture itself pins */
  get firstPinned() {
    return this.spots[this.drawing.pinned ?? -1] ?? null;
  }

  /**
   * Moves to the scene's other drawing, where the pin stays on the spot that says the same.
   * @param {Drawing} drawing
   */
  moveTo(drawing) {
    const { pinned, firstPinned } = this;
    this.drawing = drawing;
    this.spots = spotsOf(drawing);
    const same = this.spots.find(({ text }) => text === pinned?.text) ?? null;
    this.pinned = pinned === firstPinned ? this.firstPinned : same;
  }

  /**
   * Returns an area's rectangle in the current layout.
   * @param {Area} area
   * @returns {Box}
   */
  placed([panel, x, y, width, height]) {
    const [left, top] = this.origins[panel];
    const [wide, high] = [Math.max(width, SMALLEST_LIGHT), Math.max(height, SMALLEST_LIGHT)];
    return [left + x + (width - wide) / 2, top + y + (height - high) / 2, wide, high];
  }

  /** @param {MouseEvent} event */
  under(event) {
    const point = pointIn(this.svg, event);
    /** @param {Area} area */
    const holds = ([panel, x, y, width, height]) => {
      const [across, down] = [point.x - this.origins[panel][0] - x, point.y - this.origins[panel][1] - y];
      return across >= 0 && across <= width + ROUNDING && down >= 0 && down <= height + ROUNDING;
    };
    return this.spots.findLast((spot) => spot.areas.some(holds)) ?? null;
  }

  /**
   * Returns the nearest spot in one direction, for readers without a mouse.
   * @param {number} across
   * @param {number} down
   */
  beside(across, down) {
    const { pinned } = this;
    if (!pinned) return this.spots.find((spot) => spot.key) ?? this.spots[0] ?? null;
    /** @param {Spot} spot */
    const centre = (spot) => {
      const [x, y, width, height] = this.placed(spot.areas[0]);
      return [x + width / 2, y + height / 2];
    };
    const [fromX, fromY] = centre(pinned);
    let [best, least] = [pinned, Infinity];
    for (const spot of this.spots) {
      const [x, y] = centre(spot);
      const ahead = (x - fromX) * across + (y - fromY) * down;
      const aside = Math.abs((x - fromX) * down + (y - fromY) * across);
      const cost = ahead + 4 * aside + Math.abs(spot.areas[0][3] - pinned.areas[0][3]);
      if (ahead > 1 && cost <= least) [best, least] = [spot, cost];
    }
    return best;
  }

  /**
   * Returns the rectangle around a spot and what it lights in its own panel.
   * @param {Spot} spot
   * @returns {Box}
   */
  bounds({ areas: [own], lights }) {
    const areas = [own, ...lights.flatMap((light) => this.drawing.lights[light])];
    const boxes = areas.filter((area) => area[0] === own[0]).map((area) => this.placed(area));
    const [left, top] = [0, 1].map((axis) => Math.min(...boxes.map((box) => box[axis])) - MARGIN);
    const [right, bottom] = [0, 1].map((axis) => Math.max(...boxes.map((box) => box[axis] + box[axis + 2])) + MARGIN);
    return [left, top, right - left, bottom - top];
  }

  light(spot = this.pinned) {
    this.lit = spot;
    /** @type {(areas: Area[], kind: string) => string} */
    const paths = (areas, kind) => {
      const data = areas.map((area) => outline(this.placed(area))).join("");
      return ["av-glow", kind].map((name) => `<path class="${name}" d="${data}"/>`).join("");
    };
    const linked = spot?.lights.map((light) => paths(this.drawing.lights[light], "av-linked")) ?? [];
    this.layer.innerHTML = spot ? linked.join("") + paths(spot.areas, "av-pointed") : "";
    const line = (spot === this.pinned && this.answer) || spot?.text;
    const { words } = this.scene;
    const [hint, opens] = TOUCH_SCREEN.matches ? [words.touchHint, words.touchOpens] : [words.hint, words.opens];
    this.readout.textContent = line ?? hint;
    this.readout.classList.toggle("av-hint", !line);
    this.readout.dataset.opens = spot?.opens && this.isLive ? opens : "";
  }
}

/**
 * @param {Drawing} drawing
 * @returns {Spot[]}
 */
function spotsOf({ spots }) {
  return spots.map(([areas, text, lights, key, opens]) => ({ areas, text, lights, key, opens }));
}
