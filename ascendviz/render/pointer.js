// Linked highlighting. Everything that a spot says and lights came with the scene.

const SMALLEST_LIGHT = 3;
const ROUNDING = 0.1;

class Pointer {
  constructor(root, scene, isLive) {
    this.scene = scene;
    this.isLive = isLive;
    this.svg = root.querySelector(".av-marks");
    this.layer = root.querySelector(".av-lit");
    this.readout = root.querySelector(".av-readout");
    this.spots = scene.spots.map(([areas, text, lights, key, opens]) => ({ area: areas[0], areas, text, lights, key, opens }));
    this.pinned = this.spots[scene.pinned] ?? null;
  }

  // An area is [panel, x, y, width, height]; this gives its rectangle in the current layout.
  placed([panel, x, y, width, height]) {
    const [left, top] = this.origins[panel];
    const [wide, high] = [Math.max(width, SMALLEST_LIGHT), Math.max(height, SMALLEST_LIGHT)];
    return [left + x + (width - wide) / 2, top + y + (height - high) / 2, wide, high];
  }

  under(event) {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    const holds = ([panel, x, y, width, height]) => {
      const [across, down] = [point.x - this.origins[panel][0] - x, point.y - this.origins[panel][1] - y];
      return across >= 0 && across <= width + ROUNDING && down >= 0 && down <= height + ROUNDING;
    };
    return this.spots.findLast((spot) => spot.areas.some(holds)) ?? null;
  }

  find(text) {
    const key = text.normalize("NFKC").replace(/^\s*[a-z]\w*/i, "").match(/-?\d+/g)?.join(",");
    return this.spots.findLast((spot) => spot.key === key) ?? null;
  }

  // The nearest spot in one direction, for readers without a mouse.
  beside(across, down) {
    if (!this.pinned) return this.spots.find((spot) => spot.key) ?? this.spots[0] ?? null;
    const centre = (spot) => {
      const [x, y, width, height] = this.placed(spot.area);
      return [x + width / 2, y + height / 2];
    };
    const [fromX, fromY] = centre(this.pinned);
    let [best, least] = [this.pinned, Infinity];
    for (const spot of this.spots) {
      const [x, y] = centre(spot);
      const ahead = (x - fromX) * across + (y - fromY) * down;
      const aside = Math.abs((x - fromX) * down + (y - fromY) * across);
      const cost = ahead + 4 * aside + Math.abs(spot.area[3] - this.pinned.area[3]);
      if (ahead > 1 && cost <= least) [best, least] = [spot, cost];
    }
    return best;
  }

  bounds(spot) {
    const areas = [spot.area, ...spot.lights.flatMap((light) => this.scene.lights[light])];
    const boxes = areas.filter((area) => area[0] === spot.area[0]).map((area) => this.placed(area));
    const [left, top] = [0, 1].map((axis) => Math.min(...boxes.map((box) => box[axis])) - 30);
    const [right, bottom] = [0, 1].map((axis) => Math.max(...boxes.map((box) => box[axis] + box[axis + 2])) + 30);
    return [left, top, right - left, bottom - top];
  }

  pin(spot) {
    this.pinned = spot;
    this.light(spot);
  }

  say(text, isHint = true) {
    this.readout.textContent = text;
    this.readout.classList.toggle("av-hint", isHint);
  }

  light(spot = this.pinned) {
    this.lit = spot;
    const outline = (areas, kind) => {
      const data = areas.map((area) => this.placed(area)).map(([x, y, w, h]) => `M${x} ${y}h${w}v${h}h${-w}Z`);
      return ["av-glow", kind].map((name) => `<path class="${name}" d="${data.join("")}"/>`).join("");
    };
    const linked = spot?.lights.map((light) => outline(this.scene.lights[light], "av-linked")) ?? [];
    this.layer.innerHTML = spot ? linked.join("") + outline(spot.areas, "av-pointed") : "";
    this.say(spot?.text ?? this.scene.words.hint, !spot);
    this.readout.dataset.opens = spot?.opens && this.isLive ? this.scene.words.opens : "";
  }
}
