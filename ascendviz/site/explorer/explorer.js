// An explorer on a page. It shows frames: a few come from the build, and all others from Python.

/** @import { Address, Place } from "./address.js" */
/** @import { Python } from "./python.js" */
/** @import { Frame, Reply, Request } from "./types.js" */
import { all, part } from "../../render/js/dom.js";
import { mountPlayer } from "../../render/js/player.js";
import { caseIn, fragmentOf, hasOptions, inView } from "./address.js";
import { fillForm, presetMenu, replaceForm } from "./form.js";
import { drawnFrame } from "./loading.js";
import { Picker } from "./picker.js";
import { pinOf, setPin } from "./pins.js";

const EXPLAIN_AFTER_MILLISECONDS = 60;
const MAY_BE_NARROW = matchMedia("(max-width: 700px), (hover: none)"); // a phone may be turned upright

export class Explorer {
  /** @type {Address | undefined} */
  address;
  /** @type {Promise<unknown>} */
  queue = Promise.resolve();
  pending = 0;
  era = 0; // opening another case makes all earlier requests stale
  /** @type {Place | undefined} what is being opened */
  opening;
  /** @type {Map<string, string>} the controls whose text Python has not answered yet */
  typed = new Map();
  /** @type {Map<string, Place>} where the reader left each operator */
  left = new Map();
  /** @type {{ fragment: string, isCopied: boolean } | undefined} the link that the reader last asked for */
  shared;

  /**
   * @param {HTMLElement} root
   * @param {Python} python
   */
  constructor(root, python) {
    this.root = root;
    this.python = python;
    this.form = part(root, "form");
    /** @type {Frame} */
    this.frame = JSON.parse(String(root.dataset.frame));
    /** @type {Record<string, string>} */
    this.words = JSON.parse(String(root.dataset.words));
    this.pickers = all(root, ".av-operator").map((field) => new Picker(field, this.switchTo.bind(this)));
    this.player = this.mount();
    this.fill();
    this.wire();
    this.showStatus();
  }

  wire() {
    const { form, root, python } = this;
    /** @type {(type: string, handler: (target: HTMLInputElement) => void) => void} */
    const on = (type, handler) =>
      form.addEventListener(type, ({ target }) => handler(/** @type {HTMLInputElement} */ (target)));
    on("input", (control) => {
      if (!control.closest(".av-setting")) return;
      // Text that was typed and taken back makes no change event.
      const isTakenBack = !this.pending && control.value === this.frame.texts[control.name];
      if (isTakenBack) this.typed.delete(control.name);
      else this.typed.set(control.name, control.value);
      this.remember();
    });
    on("change", (control) => {
      if (control.closest(".av-operator")) return;
      const link = control.querySelector("option:checked")?.getAttribute("data-link");
      if (control.closest(".av-setting")) this.ask("edit", control.name, control.value);
      else if (!link) this.fill();
      // A reader who is studying the UB or the pipeline wants to stay there.
      else this.openPreset(link, ["data", "tiles"].includes(this.frame.view) ? "" : this.frame.view);
    });
    on("click", ({ dataset }) => {
      if (dataset.view) this.look(dataset.view);
      if (dataset.mask) this.ask("flip", dataset.mask, Number(dataset.bit));
    });
    // The theme turns single keys into shortcuts: "." would leave the page.
    root.addEventListener("keydown", (event) => event.key?.length === 1 && event.stopPropagation());
    part(root, "share").addEventListener("click", () => this.share());
    python.addEventListener("change", () => {
      if (!python.isPossible) this.player.losePython();
      this.showStatus();
    });
  }

  // Has Python import what this case needs before the reader's first edit does.
  warmUp() {
    if (!this.pending) this.fromPython({ link: this.frame.link }).catch(() => {});
    else this.python.start();
  }

  /** @returns {Place} what is on screen, or is about to be */
  get place() {
    const { frame, player, opening } = this;
    const typed = { ...(opening ? opening.typed : frame.edits), ...Object.fromEntries(this.typed) };
    return { ...(opening ?? { link: frame.link, step: player.step, pin: pinOf(player) }), typed };
  }

  /** @param {string} view */
  look(view) {
    const { link, typed = {} } = this.place;
    const isPlain = !this.pending && !hasOptions(link) && !Object.keys(typed).length;
    if (!isPlain) this.ask("look", view);
    else if (view !== this.frame.view) this.open({ link: inView(link, view) });
  }

  /**
   * @param {string} operator
   * @param {string} link is that of its first preset
   */
  switchTo(operator, link) {
    if (!this.opening) this.left.set(this.frame.operator, this.place);
    const place = this.left.get(operator);
    if (place) this.open(place);
    else this.openPreset(link, this.frame.view);
  }

  /**
   * Opens it in `view` if that can show it, and otherwise in its own.
   * @param {string} link
   * @param {string} view
   */
  openPreset(link, view) {
    const wanted = view ? inView(link, view) : link;
    // Two presets may differ only in their view, so the frame cannot always tell which one was picked.
    const preset = [...presetMenu(this.form).options].find(({ dataset }) => dataset.link === link)?.value;
    this.open({ link: wanted }, async () => {
      const first = await this.frameOf(wanted);
      const frame = first.markup || wanted === link ? first : await this.frameOf(link);
      return frame.markup && preset ? { ...frame, preset } : frame;
    });
  }

  /**
   * Opens what the address says. If that fails, the address stays, for the reader to mend or to try again.
   * @param {Place} place
   */
  follow(place) {
    const { link, at } = place;
    const isNew = link !== this.frame.link;
    const scroll = () => (document.getElementById(at ?? "") ?? this.root).scrollIntoView();
    if (isNew || !this.era) scroll();
    this.root.classList.toggle("av-following", isNew);
    const getFrame = async () => {
      if (!isNew && !Object.keys(this.frame.edits).length) return { ...this.frame, markup: "", problem: null };
      const isTooLong = link.length > globalThis.ascendvizSettings.longestLink;
      const frame = isTooLong ? refusal(this.words.longLink) : await this.frameOf(link);
      return frame.markup ? frame : refusal(this.words.badLink + frame.problem?.message);
    };
    this.open(place, getFrame, true);
  }

  /**
   * @param {Place} place
   * @param {() => Promise<Reply>} getFrame
   */
  open(place, getFrame = () => this.frameOf(place.link), isInAddress = false) {
    this.era += 1;
    this.player.pause();
    this.typed.clear();
    this.opening = place;
    if (!isInAddress) this.remember();
    this.queue = this.run(getFrame, undefined, (frame) => {
      this.show(frame);
      if (frame.link) this.pose(place);
      this.opening = undefined;
      this.root.classList.remove("av-following");
      if (frame.link) this.retype(place.typed ?? {});
      if (!isInAddress) this.remember();
    });
  }

  /** @param {Place} place */
  pose({ step, pin }) {
    const { player } = this;
    const wanted = step !== undefined && step < player.scene.steps.length ? step : player.scene.poster;
    if (wanted !== player.step) player.stepTo(wanted);
    setPin(player, pin);
  }

  /** @param {Record<string, string>} typed */
  retype(typed) {
    for (const [name, text] of Object.entries(typed).filter(([name]) => Object.hasOwn(this.frame.texts, name))) {
      this.typed.set(name, text);
      this.ask("edit", name, text);
    }
    this.fill();
  }

  /**
   * Changes build on one another, so each waits for the frame before it.
   * @param {Request["action"]} action
   * @param {unknown[]} values
   */
  ask(action, ...values) {
    const getFrame = () => this.fromPython({ link: this.frame.link, edits: this.frame.edits, action, values });
    this.queue = this.run(getFrame, this.queue, (frame) => {
      const [name, text] = values.map(String);
      if (action === "edit" && frame.link && this.typed.get(name) === text) this.typed.delete(name);
      this.show(frame);
      this.remember();
    });
  }

  /**
   * @param {() => Promise<Reply>} getFrame
   * @param {Promise<unknown> | undefined} earlier
   * @param {(frame: Reply) => void} use
   */
  async run(getFrame, earlier, use) {
    const { era } = this;
    this.pending += 1;
    this.showStatus();
    try {
      await earlier;
      if (era !== this.era) return;
      const frame = await getFrame().catch((error) => refusal(this.words.fault + error.message));
      if (era === this.era) use(frame);
    } finally {
      this.pending -= 1;
      this.showStatus();
    }
  }

  /**
   * @param {string} link
   * @returns {Promise<Reply>}
   */
  async frameOf(link) {
    return (await drawnFrame(link, this.root.lang)) ?? this.fromPython({ link });
  }

  /**
   * @param {Request} request
   * @returns {Promise<Reply>}
   */
  async fromPython(request) {
    const page = { lang: this.root.lang, operator: this.frame.operator, forPhones: MAY_BE_NARROW.matches };
    const reply = await this.python.ask({ part: "picture", ...request, ...page });
    return typeof reply === "string" ? refusal(this.words[reply]) : reply;
  }

  /** @param {Reply} reply */
  show(reply) {
    const before = this.frame;
    const frame = { ...before, ...reply };
    this.frame = frame;
    if (frame.operator !== before.operator) {
      replaceForm(this.form, frame.form);
      for (const name of this.typed.keys()) if (!Object.hasOwn(frame.texts, name)) this.typed.delete(name);
    }
    this.fill();
    if (!reply.markup || frame.link === before.link) return;
    part(this.root, "code").textContent = frame.code;
    part(this.root, "verdict").textContent = frame.verdict;
    if (reply.explanation !== undefined) this.explain(reply.explanation);
    else if (caseIn(frame.link) !== caseIn(before.link)) this.explainSoon(frame.link);
    this.player = this.mount(frame.markup);
  }

  fill() {
    const { problem } = this.frame;
    fillForm(this.form, this.frame, this.typed, this.words.bit);
    for (const picker of this.pickers) picker.show(this.frame.operator);
    Object.assign(part(this.root, "problem"), { hidden: !problem, textContent: problem ? `⚠ ${problem.message}` : "" });
  }

  /** @param {string} [markup] */
  mount(markup) {
    const onOptions = (/** @type {object} */ options) => this.ask("look", null, options);
    const handlers = { onChange: () => this.remember(), onOptions: this.python.isPossible ? onOptions : undefined };
    return mountPlayer(part(this.root, "holder"), { markup, ...handlers });
  }

  /**
   * The old explanation is dimmed until the new one has come, which waits for the picture and for any further edits.
   * @param {string} link
   */
  async explainSoon(link) {
    const isCurrent = () => caseIn(link) === caseIn(this.frame.link);
    part(this.root, "explained").ariaBusy = "true";
    await new Promise((resolve) => setTimeout(resolve, EXPLAIN_AFTER_MILLISECONDS));
    await this.queue;
    if (!isCurrent()) return;
    const reply = await this.fromPython({ link, part: "explanation" }).catch(() => undefined);
    if (isCurrent()) this.explain(reply?.explanation ?? "");
  }

  /**
   * The sections that the reader opened or closed stay so.
   * @param {string} html
   */
  explain(html) {
    const holder = part(this.root, "explanation");
    const sections = () => /** @type {HTMLDetailsElement[]} */ (all(holder, "details"));
    const wasOpen = new Map(sections().map((section) => [section.firstChild?.textContent, section.open]));
    holder.innerHTML = html;
    for (const section of sections()) section.open = wasOpen.get(section.firstChild?.textContent) ?? section.open;
    Object.assign(part(this.root, "explained"), { hidden: !html, ariaBusy: "false" });
  }

  remember() {
    this.address?.write(this.place);
    this.showStatus();
  }

  showStatus() {
    const { python, root } = this;
    if (this.opening || this.shared?.fragment !== fragmentOf(this.place)) this.shared = undefined;
    const awaited = this.opening ? "opening" : "waiting";
    const state = python.state === "loading" && this.pending ? awaited : python.state;
    const status = this.words[this.shared?.isCopied ? "copied" : state];
    if (part(root, "status").textContent !== status) part(root, "status").textContent = status;
    part(root, "address").hidden = !this.shared;
    root.dataset.python = python.state;
    root.ariaBusy = String(this.pending > 0);
    root.classList.toggle("av-opening", Boolean(this.opening));
    const isRejected = Boolean(this.frame.problem?.control);
    Object.assign(part(root, "share"), { disabled: isRejected, title: isRejected ? this.words.mendFirst : "" });
    for (const control of all(root, ".av-setting :is([name], button)")) {
      control.toggleAttribute("disabled", !python.isPossible);
    }
  }

  async share() {
    await this.queue;
    if (this.frame.problem?.control) return;
    this.player.pause();
    const shared = { fragment: fragmentOf(this.place), isCopied: false };
    const { href } = Object.assign(new URL(location.href), { search: "", hash: shared.fragment });
    this.shared = shared;
    this.remember();
    Object.assign(/** @type {HTMLInputElement} */ (part(this.root, "address")), { value: href }).select();
    // Without a clipboard, the selected address is there to copy.
    shared.isCopied = await navigator.clipboard?.writeText(href).then(
      () => true,
      () => false,
    );
    this.showStatus();
  }
}

/**
 * @param {string} message
 * @returns {Reply}
 */
function refusal(message) {
  return { problem: { control: null, message } };
}
