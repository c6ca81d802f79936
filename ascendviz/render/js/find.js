// The find box of a picture with no Python behind it. It looks an element up in what came with the scene.

/** @import { Scene, Shares, Spot } from "./scene.js" */

const QUERY = /^([a-z_]\w*(?=\s*[[(]))?[\s[(]*(-?\d+(?:[\s,;]+-?\d+)*)[\s,\])]*$/i;
const LEADING_BOX = /^(\w+)\[([\d:, ]+)\]/;

/**
 * Returns the spot to pin, and what to say if that is not the spot's own line.
 * @param {string} text
 * @param {Scene} scene
 * @param {Spot[]} spots
 * @returns {{ spot: Spot | null, says?: string }}
 */
export function find(text, { shares, words }, spots) {
  const typed = text.normalize("NFKC").replaceAll("、", ",").replaceAll("−", "-");
  const [, name, numbers] = QUERY.exec(typed.replace("【", "[").replace("】", "]").trim()) ?? [];
  if (!numbers) return { spot: null, says: words.noIndex };
  const given = numbers.split(/[\s,;]+/).map(BigInt);
  const table = name ? shares.find(({ tensor }) => isSame(tensor, name)) : shares[0];
  if (!table) {
    const spot = drawn(name, given, spots);
    return spot ? { spot } : { spot, says: words.absent };
  }
  const shape = table.shape.map(BigInt);
  const index = within(given, shape);
  if (!index) return { spot: null, says: words.outside.replace("{tensor}", `${table.tensor} (${shape.join(", ")})`) };
  const spot = drawn(table.tensor, index, spots);
  if (spot) return { spot };
  const cores = owners(index, table);
  const answer = words[["noCore", "core"][cores.length] ?? "cores"].replace("{cores}", cores.join(", "));
  const lane = cores.length === 1 ? spots.find(({ opens }) => opens?.core === cores[0]) : null;
  return { spot: lane ?? null, says: `${table.tensor}[${index.join(", ")}] → ${answer}` };
}

/**
 * Returns the spot whose line is about an element or, failing that, mentions it.
 * @param {string | undefined} name
 * @param {bigint[]} index
 * @param {Spot[]} spots
 */
function drawn(name, index, spots) {
  if (!name) return spots.findLast(({ key }) => key === index.join(",")) ?? null;
  /** @param {Spot} spot */
  const isAbout = ({ text }) => {
    const [, tensor, spans] = LEADING_BOX.exec(text) ?? [];
    return Boolean(tensor) && isSame(tensor, name) && holds(spans.split(",").map(bounds), index);
  };
  const mention = new RegExp(`\\b${name}\\[${index.join(", ")}\\]`, "i");
  return spots.findLast(isAbout) ?? spots.findLast(({ key, text }) => key && mention.test(text)) ?? null;
}

/** @param {string} span such as "3" or "0:2" */
function bounds(span) {
  const [start, stop] = span.split(":").map(BigInt);
  return [start, stop ?? start + 1n];
}

/**
 * Reads an index or a flat position, as Python does: negative numbers count from the end.
 * @param {bigint[]} given
 * @param {bigint[]} shape
 */
function within(given, shape) {
  const sizes = given.length === shape.length ? shape : [shape.reduce((product, size) => product * size, 1n)];
  if (given.length !== sizes.length || given.some((place, axis) => place < -sizes[axis] || place >= sizes[axis])) {
    return null;
  }
  const index = given.map((place, axis) => (place + sizes[axis]) % sizes[axis]);
  return reshaped(index, sizes, shape);
}

/**
 * @param {bigint[]} index
 * @param {Shares} table
 */
function owners(index, { shape, seen_as: seenAs, boxes, block, cores }) {
  const place = reshaped(index, shape.map(BigInt), seenAs.map(BigInt));
  const found = boxes
    .filter(([, box]) => holds(box, place))
    .map(([first, box, steps]) => {
      const blocks = steps.map((_, axis) => (place[axis] - BigInt(box[axis][0])) / BigInt(block[axis]));
      const further = blocks.reduce((sum, count, axis) => sum + count * BigInt(steps[axis]), BigInt(first));
      return steps.length ? String(further % BigInt(cores)) : first;
    });
  return [...new Set(found)];
}

/** @type {(index: bigint[], from: bigint[], to: bigint[]) => bigint[]} */
function reshaped(index, from, to) {
  let flat = index.reduce((before, place, axis) => before * from[axis] + place, 0n);
  const places = [];
  for (const size of to.toReversed()) {
    places.unshift(flat % size);
    flat /= size;
  }
  return places;
}

/** @type {(box: (string | bigint)[][], index: bigint[]) => boolean} */
function holds(box, index) {
  const isInside = box.every(([start, stop], axis) => BigInt(start) <= index[axis] && index[axis] < BigInt(stop));
  return box.length === index.length && isInside;
}

/** @type {(one: string, other: string) => boolean} */
function isSame(one, other) {
  return one.toLowerCase() === other.toLowerCase();
}
