// Zooms a picture through its viewBox: a drag frames a part, Shift and a drag moves it, Ctrl and the wheel scales it.

/** @import { Box } from "./scene.js" */
import { part, pointIn } from "./dom.js";

const CLICK_PIXELS = 5;
const SMALLEST_SHARE = 1 / 50;
const LARGEST_WHEEL_PIXELS = 40; // a pinch sends small turns, and a mouse large ones
const WHEEL_PIXELS_TO_DOUBLE = 80;

export class Zoom {
  width = 1;
  height = 1;
  /** @type {Box} */
  box = [0, 0, 1, 1];
  /** @type {{ event: PointerEvent, point: DOMPoint, hasMoved: boolean } | null} */
  drag = null;

  /**
   * @param {HTMLElement} root
   * @param {(event: PointerEvent) => void} onClick gets a press that was no drag
   */
  constructor(root, onClick) {
    this.root = root;
    this.svg = /** @type {SVGSVGElement} */ (part(root, "marks"));
    this.band = /** @type {SVGPathElement} */ (part(root, "band"));
    const stage = part(root, "stage");
    stage.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      this.drag = { event, point: pointIn(this.svg, event), hasMoved: false };
      stage.setPointerCapture(event.pointerId);
    });
    stage.addEventListener("pointermove", (event) => this.follow(event));
    stage.addEventListener("pointercancel", () => this.cancel());
    stage.addEventListener("pointerup", (event) => {
      const { drag } = this;
      this.cancel();
      if (!drag) return;
      root.focus({ preventScroll: true });
      if (!drag.hasMoved) onClick(event);
      else if (!drag.event.shiftKey) this.fit(between(drag.point, pointIn(this.svg, event)));
    });
    stage.addEventListener("wheel", (event) => this.turn(event), { passive: false });
  }

  get isZoomed() {
    return this.box[2] < this.width;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    if (width === this.width && height === this.height) return;
    Object.assign(this, { width, height });
    this.fit();
  }

  /**
   * Shows a rectangle of the picture, or all of it.
   * @param {Box} box
   */
  fit([x, y, width, height] = [0, 0, this.width, this.height]) {
    const share = clamp(Math.max(width / this.width, height / this.height), SMALLEST_SHARE, 1);
    const [wide, high] = [share * this.width, share * this.height];
    const left = clamp(x + (width - wide) / 2, 0, this.width - wide);
    const top = clamp(y + (height - high) / 2, 0, this.height - high);
    this.box = [left, top, wide, high];
    this.svg.setAttribute("viewBox", this.box.join(" "));
    this.root.classList.toggle("av-zoomed", this.isZoomed);
  }

  /**
   * Magnifies the picture around a point, by default its middle.
   * @param {number} factor
   * @param {{ x: number, y: number }} [around]
   */
  magnify(factor, around) {
    const [left, top, width, height] = this.box;
    const { x, y } = around ?? { x: left + width / 2, y: top + height / 2 };
    const scale = Math.max(1 / factor, (SMALLEST_SHARE * this.width) / width);
    this.fit([x - (x - left) * scale, y - (y - top) * scale, width * scale, height * scale]);
  }

  /** @param {PointerEvent} event */
  follow(event) {
    const { drag } = this;
    if (!drag) return;
    drag.hasMoved ||= Math.hypot(event.clientX - drag.event.clientX, event.clientY - drag.event.clientY) > CLICK_PIXELS;
    if (!drag.hasMoved) return;
    const point = pointIn(this.svg, event);
    if (drag.event.shiftKey) {
      const [left, top, width, height] = this.box;
      this.fit([left + drag.point.x - point.x, top + drag.point.y - point.y, width, height]);
    } else this.band.setAttribute("d", outline(between(drag.point, point)));
  }

  cancel() {
    this.drag = null;
    this.band.removeAttribute("d");
  }

  /** @param {WheelEvent} event */
  turn(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const pixels = clamp(event.deltaY, -LARGEST_WHEEL_PIXELS, LARGEST_WHEEL_PIXELS);
    this.magnify(2 ** (-pixels / WHEEL_PIXELS_TO_DOUBLE), pointIn(this.svg, event));
  }
}

/** @param {Box} box */
export function outline([x, y, width, height]) {
  return `M${x} ${y}h${width}v${height}h${-width}Z`;
}

/** @type {(one: DOMPoint, other: DOMPoint) => Box} */
function between(one, other) {
  return [Math.min(one.x, other.x), Math.min(one.y, other.y), Math.abs(one.x - other.x), Math.abs(one.y - other.y)];
}

/** @type {(value: number, least: number, most: number) => number} */
function clamp(value, least, most) {
  return Math.min(most, Math.max(least, value));
}
