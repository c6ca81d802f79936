// An explorer on a page. It shows frames: a preset's come from the build, and all others from Python.

import { all } from "../../render/js/dom.js";
import { mountPlayer } from "../../render/js/player.js";
import { fillForm } from "./form.js";
import { load, whenIdle } from "./loading.js";
import { Python } from "./python.js";

const python = new Python();

class Explorer {
  constructor(root) {
    this.root = root;
    this.frame = JSON.parse(root.dataset.frame);
    this.words = JSON.parse(root.dataset.words);
    /** @type {Promise<unknown>} */
    this.queue = Promise.resolve();
    this.pending = 0;
    this.era = 0; // opening another case makes all earlier requests stale
    this.typed = new Map(); // controls whose text Python has not answered yet
    this.mount();
    this.fill();
    this.wire();
    this.showStatus();
    const firstRequest = { link: this.frame.link, lang: root.lang, action: "rehearse", values: [] };
    this.wakePython = () => python.start(firstRequest);
    whenIdle(this.wakePython);
  }

  part(name) {
    return this.root.querySelector(`.av-${name}`);
  }

  wire() {
    const form = this.part("form");
    form.addEventListener("input", ({ target }) => {
      if (target.closest(".av-setting")) this.typed.set(target.name, target.value);
    });
    // Text that was typed and taken back makes no change event.
    form.addEventListener("focusout", ({ target: { name, value } }) => {
      if (!this.pending && value === this.frame.texts[name]) this.typed.delete(name);
    });
    form.addEventListener("change", ({ target: { name, value } }) => {
      if (name === "operator") this.openPreset(value, null, this.frame.view);
      else if (name === "preset") this.pick(value);
      else this.ask("edit", name, value);
    });
    form.addEventListener("click", ({ target: { dataset } }) => {
      if (dataset.view) this.look(dataset.view);
      if (dataset.mask) this.ask("flip", dataset.mask, Number(dataset.bit));
    });
    // The theme turns single keys into shortcuts: "." would leave the page, and "f" open the search.
    this.root.addEventListener("keydown", (event) => event.key.length === 1 && event.stopPropagation());
    this.part("share").addEventListener("click", () => this.share());
    python.addEventListener("change", () => {
      if (!python.isPossible) this.mount();
      this.showStatus();
    });
  }

  look(view) {
    this.enqueue(() => {
      const { operator, preset, link, edits } = this.frame;
      const isPlainPreset = preset && !hasOptions(new URLSearchParams(link)) && !Object.keys(edits).length;
      if (isPlainPreset) return this.presetFrame(operator, preset, view);
      return this.fromPython({ link, edits, action: "look", values: [view] });
    });
  }

  pick(preset) {
    const { operator, view } = this.frame;
    // A reader who is studying the UB or the pipeline wants to stay there.
    if (preset) this.openPreset(operator, preset, ["data", "tiles"].includes(view) ? null : view);
    else this.fill();
  }

  openPreset(operator, preset, view) {
    return this.open(() => this.presetFrame(operator, preset, view));
  }

  async presetFrame(operator, preset, view) {
    preset ??= (await load("presets/index.js")).first[operator];
    const { shared, views, opens } = await load(`presets/${this.root.lang}/${operator}/${preset}.js`);
    const asked = Object.hasOwn(views, view) ? views[view] : views[opens];
    if (asked.markup) return { ...shared, ...asked };
    const isOpen = operator === this.frame.operator && preset === this.frame.preset;
    return isOpen ? asked : { ...shared, ...views[opens], ...asked };
  }

  // Opens the share link in the address, if there is one.
  async follow() {
    const link = location.hash.slice(1);
    const fields = new URLSearchParams(link);
    const isAnchor = !link || [...document.querySelectorAll("[id]")].some(({ id }) => encodeURI(id) === link);
    // A playground has nothing else that an address could point to.
    if (isAnchor || !(fields.has("v") || fields.has("case") || this.root.matches(".av-any-operator"))) return;
    this.root.scrollIntoView();
    const opened = await this.open(async () => {
      if (link.length > globalThis.ascendvizSettings.longestLink)
        return refusal(this.words.badLink + this.words.longLink);
      const index = await load("presets/index.js");
      if (fields.get("v") === "1" && !hasOptions(fields) && Object.hasOwn(index.byCase, fields.get("case"))) {
        const frame = await this.presetFrame(...index.byCase[fields.get("case")], fields.get("view"));
        if (frame.view === fields.get("view")) return frame;
      }
      const frame = await this.fromPython({ link });
      return frame.markup ? frame : refusal(this.words.badLink + frame.problem.message);
    });
    const step = Number(fields.get("step") ?? NaN);
    if (opened && Number.isSafeInteger(step) && step >= 0) this.part("holder").player.show(step);
  }

  open(getFrame) {
    this.era += 1;
    this.typed.clear();
    this.queue = this.run(getFrame, this.era);
    return this.queue;
  }

  ask(action, ...values) {
    this.enqueue(async () => {
      const frame = await this.fromPython({ link: this.frame.link, edits: this.frame.edits, action, values });
      if (action === "edit" && this.typed.get(values[0]) === values[1]) this.typed.delete(values[0]);
      return frame;
    });
  }

  // Changes build on one another, so each waits for the frame before it.
  enqueue(getFrame) {
    this.queue = this.run(getFrame, this.era, this.queue);
  }

  // Resolves to whether a new picture is on show.
  async run(getFrame, era, earlier) {
    this.pending += 1;
    this.showStatus();
    try {
      await earlier;
      const frame = era === this.era && (await getFrame().catch((error) => refusal(this.words.fault + error.message)));
      if (era !== this.era) return false;
      this.show(frame);
      return Boolean(frame.markup);
    } finally {
      this.pending -= 1;
      this.showStatus();
    }
  }

  async fromPython(request) {
    this.wakePython();
    const reply = await python.ask({ ...request, lang: this.root.lang });
    return typeof reply === "string" ? refusal(this.words[reply]) : reply;
  }

  show(frame) {
    const before = this.frame;
    this.frame = { ...before, ...frame };
    if (this.frame.operator !== before.operator) {
      const hadFocus = this.part("form").contains(document.activeElement);
      this.part("form").innerHTML = frame.form;
      if (hadFocus) this.root.querySelector('[name="operator"]').focus();
    }
    this.fill();
    if (!frame.markup || frame.link === before.link) return;
    this.mount(frame.markup);
    this.part("code").textContent = frame.code;
    this.part("verdict").textContent = frame.verdict;
    this.explain(frame.explanation);
    this.part("address").hidden = true;
    this.remember(frame.link);
  }

  fill() {
    const { problem } = this.frame;
    fillForm(this.part("form"), this.frame, this.typed, this.words);
    Object.assign(this.part("problem"), { hidden: !problem, textContent: problem ? `⚠ ${problem.message}` : "" });
  }

  mount(markup) {
    const onOptions = python.isPossible ? (options) => this.ask("look", null, options) : undefined;
    mountPlayer(this.part("holder"), { markup, onOptions });
  }

  // The sections that the reader opened or closed stay so.
  explain(html) {
    const sections = () => [...this.part("explanation").querySelectorAll("details")];
    const wasOpen = new Map(sections().map((section) => [section.firstChild.textContent, section.open]));
    this.part("explanation").innerHTML = html;
    for (const section of sections()) section.open = wasOpen.get(section.firstChild.textContent) ?? section.open;
    this.part("explained").hidden = !html;
  }

  // A reload, or a change of language, comes back to this picture.
  remember(link) {
    history.replaceState(history.state, "", `#${link}`);
    for (const translation of /** @type {HTMLAnchorElement[]} */ (all(document, "a[hreflang]")))
      translation.hash = link;
  }

  showStatus() {
    const state = python.state === "loading" && this.pending ? "waiting" : python.state;
    this.root.dataset.python = python.state;
    this.root.setAttribute("aria-busy", this.pending > 0);
    if (this.part("status").textContent !== this.words[state]) this.part("status").textContent = this.words[state];
    for (const control of this.root.querySelectorAll(".av-setting :is([name], button)")) {
      control.disabled = !python.isPossible;
    }
  }

  async share() {
    await this.queue;
    const address = new URL(location.href);
    address.search = "";
    address.hash = this.frame.link.replace("&case=", `&step=${this.part("holder").player.step}&case=`);
    Object.assign(this.part("address"), { value: address.href, hidden: false }).select();
    // Without a clipboard, the selected address is there to copy.
    const say = () => (this.part("status").textContent = this.words.copied);
    navigator.clipboard?.writeText(address.href).then(say, () => {});
  }
}

function refusal(message) {
  return { problem: { control: null, message } };
}

function hasOptions(fields) {
  return [...fields.keys()].some((name) => !["v", "view", "step", "case"].includes(name));
}

function start() {
  for (const holder of document.querySelectorAll(".av-picture")) mountPlayer(holder);
  const [explorer] = [...document.querySelectorAll(".av-explorer")].map((root) => new Explorer(root));
  if (!explorer) return;
  explorer.follow();
  addEventListener("hashchange", () => explorer.follow());
  for (const button of all(document, "[data-av-preset]")) {
    button.addEventListener("click", () => {
      const [operator, preset, view] = button.dataset.avPreset.split(" ");
      if (preset) explorer.openPreset(operator, preset, view);
      explorer.root.scrollIntoView();
    });
  }
}

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
else start();
