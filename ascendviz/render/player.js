// Plays a scene that Python has drawn. It knows nothing about operators.

const SMALLEST_SCALE = 0.62; // below this the picture scrolls sideways instead
const SHRINK_BEFORE_WRAPPING = 0.84;
const DOUBLE_CLICK_MILLISECONDS = 400;
const SLIDER_NOTCHES = 1000n;
const THEME_ATTRIBUTES = ["data-jp-theme-light", "data-md-color-scheme"];

class Player {
  constructor(root, { plotly, onOptions }) {
    this.root = root;
    this.onOptions = onOptions;
    this.scene = JSON.parse(root.dataset.scene);
    this.plot = new Plot(this.part("stage"));
    this.pointer = new Pointer(root, this.scene, Boolean(onOptions));
    this.timed = [...root.querySelectorAll("[data-steps]")].map((node) => {
      const [start, stop, stride] = node.dataset.steps.split(" ").map(Number);
      return { node, start, stop, stride, isShown: !node.hasAttribute("display") };
    });
    this.listeners = new AbortController();
    root.classList.add("av-ready");
    root.classList.toggle("av-is-live", Boolean(onOptions));
    this.arrange();
    this.show(this.scene.poster);
    this.wireTransport();
    this.wirePointer();
    this.wireTools();
    this.on(root, "keydown", (event) => this.press(event));
    this.watchSurroundings();
    // The SVG is already on screen, so plotly's slower drawing can wait a moment.
    plotly?.then((Plotly) => {
      this.handover = setTimeout(() => {
        if (this.listeners.signal.aborted) return;
        this.plot.Plotly = Plotly;
        this.plot.draw();
      }, 150);
    });
  }

  part(name) {
    return this.root.querySelector(`.av-${name}`);
  }

  on(target, type, handler) {
    target?.addEventListener(type, handler, { signal: this.listeners.signal });
  }

  // JupyterLab swallows the change event that Enter would send.
  onCommit(target, handler) {
    this.on(target, "change", handler);
    this.on(target, "keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      handler();
    });
  }

  show(step) {
    const { steps } = this.scene;
    this.step = step = (step + steps.length) % steps.length;
    for (const mark of this.timed) {
      const isShown = step >= mark.start && step < mark.stop && (step - mark.start) % mark.stride === 0;
      if (isShown === mark.isShown) continue;
      mark.isShown = isShown;
      if (isShown) mark.node.removeAttribute("display");
      else mark.node.setAttribute("display", "none");
    }
    [this.part("says").textContent, this.part("formula").textContent] = steps[step];
    this.part("scrub").value = step;
    this.part("count").textContent = `${step + 1} / ${steps.length}`;
  }

  stepTo(step) {
    this.pause();
    this.show(step);
  }

  play() {
    const last = this.scene.steps.length - 1;
    this.pause();
    this.root.classList.add("av-playing");
    const advance = () => {
      // Pointing at something holds the picture still.
      if (!this.isPointing) this.show(this.step + 1);
      if (this.step === last) this.pause();
      else this.timer = setTimeout(advance, 1000 / this.part("speed").value);
    };
    this.isPointing = false;
    if (this.step === this.scene.poster && !this.hasPlayed) this.step = -1;
    this.hasPlayed = true;
    advance();
  }

  pause() {
    clearTimeout(this.timer);
    this.root.classList.remove("av-playing");
  }

  toggle() {
    if (this.root.classList.contains("av-playing")) this.pause();
    else this.play();
  }

  // Picks the widest layout that fits.
  arrange() {
    const room = this.part("scroll").clientWidth;
    if (room === this.room) return;
    this.room = room;
    const { layouts } = this.scene;
    const fitting = layouts.findIndex(([width]) => width * SHRINK_BEFORE_WRAPPING <= room);
    const index = fitting < 0 ? layouts.length - 1 : fitting;
    const [width, , origins] = layouts[index];
    for (const group of this.root.querySelectorAll("[data-panel]")) {
      group.setAttribute("transform", `translate(${origins[group.dataset.panel].join(" ")})`);
    }
    for (const group of this.root.querySelectorAll("[data-layout]")) {
      group.setAttribute("display", Number(group.dataset.layout) === index ? "inline" : "none");
    }
    Object.assign(this.part("stage").style, { maxWidth: `${width}px`, minWidth: `${width * SMALLEST_SCALE}px` });
    this.pointer.origins = origins;
    this.pointer.light();
    this.plot.draw(layouts[index]);
    this.reserveCaption();
  }

  // Gives the caption the height of the longest one, so that the picture does not jump.
  reserveCaption() {
    const caption = this.part("caption");
    const stack = document.createElement("div");
    stack.className = "av-measure";
    for (const texts of this.scene.steps) {
      const copy = caption.cloneNode(true);
      copy.style.minHeight = "";
      texts.forEach((text, line) => (copy.children[line].textContent = text));
      stack.append(copy);
    }
    caption.after(stack);
    caption.style.minHeight = `${stack.offsetHeight}px`;
    stack.remove();
  }

  watchSurroundings() {
    const resizes = new ResizeObserver(() => requestAnimationFrame(() => this.arrange()));
    const themes = new MutationObserver(() => this.plot.draw());
    resizes.observe(this.part("scroll"));
    themes.observe(document.body, { attributeFilter: THEME_ATTRIBUTES });
    this.observers = [resizes, themes];
    this.on(matchMedia("(prefers-color-scheme: dark)"), "change", () => this.plot.draw());
  }

  wireTransport() {
    this.on(this.part("play"), "click", () => this.toggle());
    this.on(this.part("back"), "click", () => this.stepTo(this.step - 1));
    this.on(this.part("next"), "click", () => this.stepTo(this.step + 1));
    this.on(this.part("scrub"), "input", (event) => this.stepTo(Number(event.target.value)));
    this.on(this.part("whole"), "click", () => this.plot.fit());
    this.on(this.part("keys"), "click", () => this.part("help").toggleAttribute("hidden"));
  }

  wirePointer() {
    const stage = this.part("stage");
    const point = (spot) => {
      this.isPointing = Boolean(spot);
      stage.classList.toggle("av-opens", Boolean(spot?.opens && this.onOptions));
      if ((spot ?? this.pointer.pinned) !== this.pointer.lit) this.pointer.light(spot ?? this.pointer.pinned);
    };
    this.on(stage, "pointermove", (event) => point(this.pointer.under(event)));
    this.on(stage, "pointerleave", () => point(null));
    // plotly covers the page while a button is down, so no click event arrives.
    this.on(stage, "pointerdown", (event) => (this.pressed = event.button ? null : event));
    this.on(window, "pointerup", (event) => {
      const { pressed } = this;
      this.pressed = null;
      if (!pressed) return;
      this.root.focus({ preventScroll: true });
      if (Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) > 5) return;
      const spot = this.pointer.under(event);
      const isDouble = event.timeStamp - this.clickedAt < DOUBLE_CLICK_MILLISECONDS;
      this.clickedAt = event.timeStamp;
      if (this.plot.isZoomed && (isDouble || !spot)) this.plot.fit();
      this.pointer.pin(spot);
      if (spot?.opens) this.onOptions?.(spot.opens);
    });
  }

  wireTools() {
    for (const button of this.root.querySelectorAll("[data-zoom]")) {
      this.on(button, "click", () => this.onOptions({ zoom: button.dataset.zoom }));
    }
    this.on(this.part("core"), "change", ({ target }) => this.onOptions({ core: target.value || null, element: null }));
    this.on(this.part("find"), "keydown", ({ key, target }) => {
      if (key !== "Enter") return;
      const spot = this.pointer.find(target.value);
      this.pointer.pin(spot);
      if (spot || !target.value.trim()) return;
      if (this.onOptions) this.onOptions({ element: target.value, zoom: "cells", core: null });
      else this.pointer.say(this.scene.words.absent);
    });
    const typed = (text) => (Number.isFinite(Number(text)) ? Number(text) : text);
    for (const cost of this.root.querySelectorAll("[data-cost]")) {
      this.onCommit(cost, () => this.onOptions({ model: { [cost.dataset.cost]: typed(cost.value) } }));
    }
    for (const slider of this.root.querySelectorAll("[data-axis]")) this.wireSlider(slider);
  }

  wireSlider(slider) {
    const [range, box] = slider.querySelectorAll("input");
    const axis = Number(slider.dataset.axis);
    const last = BigInt(slider.dataset.last);
    const notches = last < SLIDER_NOTCHES ? last : SLIDER_NOTCHES;
    range.max = notches;
    box.value = this.scene.element[axis];
    range.value = (BigInt(box.value) * notches) / last;
    this.on(range, "input", () => (box.value = (BigInt(range.value) * last) / notches));
    this.onCommit(slider, () => this.onOptions({ element: this.scene.element.with(axis, box.value) }));
  }

  press(event) {
    const { key, shiftKey, target } = event;
    const isOwnKey = target.matches("input, select") || (target.matches("button") && [" ", "Enter"].includes(key));
    if (isOwnKey || event.ctrlKey || event.metaKey || event.altKey) return;
    const { pointer, plot } = this;
    const direction = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key];
    const back = () => this.stepTo(this.step - 1);
    const next = () => this.stepTo(this.step + 1);
    const actions = {
      " ": () => this.toggle(),
      ",": back,
      ".": next,
      arrowleft: back,
      arrowright: next,
      home: () => this.stepTo(0),
      end: () => this.stepTo(-1),
      enter: shiftKey ? null : () => pointer.pinned?.opens && this.onOptions?.(pointer.pinned.opens),
      f: () => plot.fit(pointer.pinned && !plot.isZoomed ? pointer.bounds(pointer.pinned) : undefined),
      escape: () => {
        pointer.pin(null);
        if (plot.isZoomed) plot.fit();
      },
      "?": () => this.part("help").toggleAttribute("hidden"),
    };
    const action = shiftKey && direction ? () => pointer.pin(pointer.beside(...direction)) : actions[key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  destroy() {
    this.pause();
    clearTimeout(this.handover);
    this.listeners.abort();
    for (const observer of this.observers) observer.disconnect();
    this.plot.destroy();
  }
}

// Brings the picture in `holder` to life, first replacing it with `markup` if that is given.
// `plotly` is a promise of the library. `onOptions` gets the view options that the reader changes, where
// Python is at hand to draw them.
export function mountPlayer(holder, { markup, plotly, onOptions } = {}) {
  const focusable = () => [...holder.querySelectorAll(".av-player, .av-player :is(button, input, select)")];
  const focused = focusable().indexOf(document.activeElement);
  holder.player?.destroy();
  if (markup !== undefined) holder.innerHTML = markup;
  const root = holder.querySelector(".av-player");
  // JupyterLab leaves the keyboard alone inside an element with this mark.
  root.dataset.lmSuppressShortcuts = "true";
  holder.player = new Player(root, { plotly, onOptions });
  if (focused >= 0) (focusable()[focused] ?? root).focus({ preventScroll: true });
  return holder.player;
}
