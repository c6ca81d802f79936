// Plays a scene that Python has drawn. It knows nothing about operators.

/** @import { Options, Scene, Spot } from "./scene.js" */
import { all, onEnter, part } from "./dom.js";
import { find } from "./find.js";
import { listenForKeys } from "./keys.js";
import { Pointer } from "./pointer.js";
import { Stage } from "./stage.js";
import { wireTools } from "./tools.js";
import { Zoom } from "./zoom.js";

const MEASURED_CAPTIONS = 12;
const DOUBLE_CLICK_MILLISECONDS = 400;
const HOLD_MILLISECONDS = 200;
const LOOP_REST_MILLISECONDS = 2000;
const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @typedef {object} Handlers
 * @property {(options: Options) => void} [onOptions] gets the view options that the reader changes, where Python is
 *   at hand to draw them
 * @property {() => void} [onChange] is called when the step or the pin has changed
 */

export class Player {
  step = 0;
  room = -1;
  timer = 0;
  frame = 0;
  clickedAt = -Infinity;
  isPointing = false;
  isInSight = false;
  hasPlayed = false;
  listeners = new AbortController();
  resizes = new ResizeObserver(() => requestAnimationFrame(() => this.arrange()));
  sights = new IntersectionObserver((entries) => {
    this.isInSight = entries[entries.length - 1].isIntersecting;
  });

  /**
   * @param {HTMLElement} root
   * @param {Handlers} handlers
   * @param {number} [room] the width to fill, if it is known; measuring it makes the browser lay the picture out twice
   */
  constructor(root, { onOptions, onChange }, room) {
    this.root = root;
    this.onOptions = onOptions;
    /** @type {Scene} */
    this.scene = JSON.parse(String(root.dataset.scene));
    this.pointer = new Pointer(root, this.scene, Boolean(onOptions));
    this.zoom = new Zoom(root, (event) => this.click(event));
    this.scrub = /** @type {HTMLInputElement} */ (part(root, "scrub"));
    this.stage = new Stage(root, this.scene);
    root.classList.toggle("av-moves", this.motion.movers.length > 0);
    root.classList.toggle("av-flows", this.motion.flows);
    root.classList.add("av-ready");
    root.classList.toggle("av-is-live", Boolean(onOptions));
    this.arrange(room);
    this.show(this.scene.poster);
    this.wire();
    if (onOptions) wireTools(root, this.scene, onOptions);
    listenForKeys(this, this.listeners.signal);
    this.resizes.observe(part(root, "scroll"));
    this.onChange = onChange;
    if (this.motion.flows && root.closest("[data-autoplay]") && !REDUCED_MOTION.matches) {
      this.sights.observe(root);
      this.play(true);
    }
  }

  get motion() {
    return this.stage.shown.motion;
  }

  wire() {
    const { root, scrub } = this;
    part(root, "play").addEventListener("click", () => this.toggle());
    part(root, "back").addEventListener("click", () => this.stepTo(this.step - 1));
    part(root, "next").addEventListener("click", () => this.stepOn());
    scrub.addEventListener("input", () => this.stepTo(Number(scrub.value)));
    part(root, "whole").addEventListener("click", () => {
      this.zoom.fit();
      root.focus({ preventScroll: true });
    });
    part(root, "keys").addEventListener("click", () => part(root, "help").toggleAttribute("hidden"));
    part(root, "stage").addEventListener("pointermove", (event) => this.point(this.pointer.under(event)));
    part(root, "stage").addEventListener("pointerleave", () => this.point(null));
    for (const box of /** @type {HTMLInputElement[]} */ (all(root, ".av-find"))) {
      onEnter(box, () => this.find(box.value));
    }
  }

  /**
   * Shows a step at once.
   * @param {number} wanted counts from the end if it is negative
   */
  show(wanted) {
    cancelAnimationFrame(this.frame);
    this.announce(wanted);
    this.motion.draw(this.step);
    this.stage.follow(this.step);
  }

  /** @param {number} wanted */
  announce(wanted) {
    const { steps } = this.scene;
    this.step = (wanted + steps.length) % steps.length;
    ["says", "formula"].forEach((name, line) => {
      // A screen reader would repeat a caption that is written again.
      const node = part(this.root, name);
      if (node.textContent !== steps[this.step][line]) node.textContent = steps[this.step][line];
    });
    this.scrub.value = String(this.step);
    part(this.root, "count").textContent = `${this.step + 1} / ${steps.length}`;
    this.onChange?.();
  }

  /**
   * Goes to the next step, with its motion.
   * @param {(late: number) => void} [onRest] gets the milliseconds by which the last frame overran
   * @param {number} [late] as much of the motion is already over
   */
  advance(onRest, late = 0) {
    const length = this.milliseconds(this.motion.motionSeconds);
    cancelAnimationFrame(this.frame);
    this.announce(this.step + 1);
    const start = performance.now() - Math.min(late, length / 2);
    const draw = () => {
      const left = start + length - performance.now();
      const rests = left <= 0 || REDUCED_MOTION.matches;
      this.motion.draw(rests ? this.step : this.step - Math.min(left / length, 0.998));
      if (rests) this.stage.follow(this.step);
      if (rests) onRest?.(-left);
      else this.frame = requestAnimationFrame(draw);
    };
    draw();
  }

  /** @param {number} seconds at the usual speed */
  milliseconds(seconds) {
    return (1000 * seconds) / Number(/** @type {HTMLSelectElement} */ (part(this.root, "speed")).value);
  }

  /** @param {number} step */
  stepTo(step) {
    this.pause();
    this.show(step);
  }

  stepOn() {
    this.pause();
    this.advance();
  }

  /** @param {boolean} [loops] */
  play(loops = false) {
    const { motion, root } = this;
    const last = this.scene.steps.length - 1;
    this.pause();
    root.classList.add("av-playing");
    /** @param {number} late */
    const onRest = (late) => {
      if (!root.classList.contains("av-playing")) return;
      const rest = this.milliseconds(motion.stepSeconds - motion.motionSeconds) - late;
      if (this.step === last && !loops) this.pause();
      else if (this.step === last) this.timer = setTimeout(next, LOOP_REST_MILLISECONDS);
      else if (motion.flows && late >= 0) next(late);
      else this.timer = setTimeout(next, rest);
    };
    const next = (late = 0) => {
      // Pointing at something holds the picture still, and a loop waits while nobody can see it.
      if (this.isPointing || (loops && !this.isInSight)) this.timer = setTimeout(next, HOLD_MILLISECONDS);
      else this.advance(onRest, late);
    };
    this.isPointing = false;
    if (this.step === this.scene.poster && !this.hasPlayed && !loops) this.step = -1;
    this.hasPlayed = true;
    next();
  }

  // A motion that has begun runs on to its step, so the picture always rests on what the caption says.
  pause() {
    clearTimeout(this.timer);
    this.root.classList.remove("av-playing");
  }

  toggle() {
    if (this.root.classList.contains("av-playing")) this.pause();
    else this.play();
  }

  losePython() {
    this.onOptions = undefined;
    this.pointer.isLive = false;
    this.pointer.light();
    this.root.classList.remove("av-is-live");
  }

  /** @param {Spot | null} spot */
  point(spot) {
    const { pointer } = this;
    this.isPointing = Boolean(spot);
    part(this.root, "stage").classList.toggle("av-opens", Boolean(spot?.opens && this.onOptions));
    if ((spot ?? pointer.pinned) !== pointer.lit) pointer.light(spot ?? pointer.pinned);
  }

  /**
   * @param {Spot | null} spot
   * @param {string} [answer] is said in place of the spot's own line
   */
  pin(spot, answer) {
    Object.assign(this.pointer, { pinned: spot, answer });
    this.pointer.light();
    this.onChange?.();
  }

  /** @param {Spot | null} spot */
  open(spot) {
    if (spot?.opens) this.onOptions?.(spot.opens);
  }

  /** @param {PointerEvent} event */
  click(event) {
    const spot = this.pointer.under(event);
    const isDouble = event.timeStamp - this.clickedAt < DOUBLE_CLICK_MILLISECONDS;
    this.clickedAt = event.timeStamp;
    if (isDouble || !spot) this.zoom.fit();
    this.pin(spot);
    this.open(spot);
  }

  /** @param {string} text */
  find(text) {
    const element = text.trim() ? text : null;
    if (this.onOptions && element) this.onOptions({ element, zoom: "cells", core: null });
    else if (element) {
      const { spot, says } = find(element, this.scene, this.pointer.spots);
      this.pin(spot, says);
    } else {
      this.pin(null);
      this.onOptions?.({ element });
    }
  }

  arrange(room = this.stage.scroller.clientWidth) {
    if (room === this.room) return;
    this.room = room;
    const { time } = this.motion;
    const [width, height, origins] = this.stage.fit(room);
    if (this.pointer.drawing !== this.stage.shown.drawing) this.pointer.moveTo(this.stage.shown.drawing);
    this.pointer.origins = this.motion.origins = origins;
    this.motion.draw(time);
    this.pointer.light();
    this.zoom.resize(width, height);
    this.reserveCaption();
  }

  // Gives the caption the height of the longest one, so that the picture does not jump.
  reserveCaption() {
    const caption = part(this.root, "caption");
    const stack = Object.assign(document.createElement("div"), { className: "av-measure" });
    const longest = this.scene.steps.toSorted((one, other) => roughLength(other) - roughLength(one));
    for (const texts of longest.slice(0, MEASURED_CAPTIONS)) {
      const copy = /** @type {HTMLElement} */ (caption.cloneNode(true));
      copy.style.minHeight = "";
      [copy.children[0].textContent, copy.children[1].textContent] = texts;
      stack.append(copy);
    }
    this.root.append(stack); // in front of the picture, it would make the browser style every mark again
    caption.style.minHeight = `${stack.offsetHeight}px`;
    stack.remove();
  }

  destroy() {
    this.pause();
    cancelAnimationFrame(this.frame);
    this.sights.disconnect();
    this.listeners.abort();
    this.resizes.disconnect();
  }
}

/**
 * A line break counts as much as a line that is full.
 * @param {string[]} texts
 */
function roughLength(texts) {
  return texts.flatMap((text) => (text ? text.split("\n") : [])).reduce((sum, line) => sum + 100 + line.length, 0);
}

/**
 * Brings the picture in `holder` to life, first replacing it with `markup` if that is given.
 * @param {Element & { player?: Player }} holder
 * @param {Handlers & { markup?: string }} settings
 */
export function mountPlayer(holder, { markup, ...handlers } = {}) {
  const focusable = () => all(holder, ".av-player, .av-player :is(button, input, select)");
  const focused = focusable().indexOf(/** @type {HTMLElement} */ (document.activeElement));
  const typed = holder.querySelector("input.av-find:focus");
  holder.player?.destroy();
  if (markup !== undefined) holder.innerHTML = markup;
  const root = part(holder, "player");
  holder.player = new Player(root, handlers, holder.player?.room);
  const findBox = root.querySelector(".av-find");
  if (typed instanceof HTMLInputElement && findBox instanceof HTMLInputElement) {
    findBox.value = typed.value;
    findBox.focus({ preventScroll: true });
  } else if (focused >= 0) (focusable()[focused] ?? root).focus({ preventScroll: true });
  return holder.player;
}
