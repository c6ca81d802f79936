// Shows a scene's marks at any time, as render/motion.py does. Step s rests at time s.

/** @import { Origin } from "./scene.js" */
import { all } from "./dom.js";

/** @typedef {number[]} Key time, x, y, whether it is eased, width, height and panel */

export class Motion {
  /** @type {Origin[]} */
  origins = [];
  time = 0;
  stepSeconds = 0;
  motionSeconds = 0;

  /** @param {Element} picture */
  constructor(picture) {
    this.timed = all(picture, "[data-steps]").map((node) => {
      const [start, stop, stride, delay = 0, linger = 0] = numbers(String(node.dataset.steps));
      return { node, start, stop, stride, delay, linger, isShown: !node.hasAttribute("display") };
    });
    // All rectangles of one look are one path, so a frame changes a few attributes however much moves.
    this.movers = all(picture, "[data-tracks]").map((node) => ({
      node,
      radius: Number(node.dataset.radius),
      tracks: String(node.dataset.tracks).split(";").map(keys),
      drawn: "",
    }));
    const pace = all(picture, "[data-pace]")[0]?.dataset.pace ?? "1 0";
    [this.stepSeconds, this.motionSeconds] = numbers(pace);
    for (const poster of all(picture, ".av-unmoved")) poster.remove();
  }

  /** Whether it plays as one movement, with no rest between steps. */
  get flows() {
    return this.motionSeconds === this.stepSeconds;
  }

  draw(time = this.time) {
    this.time = time;
    const step = Math.ceil(time);
    for (const mark of this.timed) {
      const isNow = holds(mark, step);
      let isShown = isNow;
      if (isNow !== holds(mark, step - 1)) {
        isShown = isNow ? time >= step - 1 + mark.delay : time < step - 1 + mark.linger;
      }
      if (isShown !== mark.isShown) display(mark.node, isShown);
      mark.isShown = isShown;
    }
    for (const mover of this.movers) {
      const isLabel = mover.node.tagName === "text";
      let drawn = "";
      for (const track of mover.tracks) {
        if (!(time >= track[0][0] && time < track[track.length - 1][0])) continue;
        const [x, y, width, height] = this.box(track, time);
        drawn += isLabel ? `translate(${x + width / 2} ${y + height / 2})` : rounded(x, y, width, height, mover.radius);
      }
      if (drawn === mover.drawn) continue;
      mover.drawn = drawn;
      mover.node.setAttribute(isLabel ? "transform" : "d", drawn);
      if (isLabel) display(mover.node, Boolean(drawn));
    }
  }

  /**
   * @param {Key[]} track
   * @param {number} time
   */
  box(track, time) {
    const next = track.findIndex(([when]) => time < when);
    const [from, to] = [track[next - 1], track[next]];
    const even = (time - from[0]) / (to[0] - from[0]);
    const share = to[3] ? even * even * (3 - 2 * even) : even;
    return [1, 2, 4, 5].map((field, side) => {
      const start = from[field] + (this.origins[from[6]][side] ?? 0);
      const stop = to[field] + (this.origins[to[6]][side] ?? 0);
      return Math.round(10 * (start + share * (stop - start))) / 10;
    });
  }
}

/**
 * Reads a track, in which a number that is left out is that of the key before.
 * @param {string} text
 */
function keys(text) {
  /** @type {Key} */
  let key = Array(7).fill(0);
  return text.split(",").map((written) => {
    const fields = written.split(" ");
    key = key.map((before, field) => (fields[field] ? Number(fields[field]) : before));
    return key;
  });
}

/** @param {string} text */
function numbers(text) {
  return text.split(" ").map(Number);
}

/**
 * @param {{ start: number, stop: number, stride: number }} steps
 * @param {number} step
 */
function holds({ start, stop, stride }, step) {
  return step >= start && step < stop && (step - start) % stride === 0;
}

/**
 * @param {Element} node
 * @param {boolean} isShown
 */
function display(node, isShown) {
  if (isShown) node.removeAttribute("display");
  else node.setAttribute("display", "none");
}

/** @type {(x: number, y: number, width: number, height: number, radius: number) => string} */
function rounded(x, y, width, height, radius) {
  const r = Math.min(radius, width / 2, height / 2);
  if (r <= 0) return `M${x} ${y}h${width}v${height}h${-width}Z`;
  const [across, down, arc] = [width - 2 * r, height - 2 * r, `a${r} ${r} 0 0 1 `];
  return (
    `M${x + r} ${y}h${across}${arc}${r} ${r}v${down}${arc}${-r} ${r}` +
    `h${-across}${arc}${-r} ${-r}v${-down}${arc}${r} ${-r}Z`
  );
}
