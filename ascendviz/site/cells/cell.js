// One cell. Its code comes only from the page and from the reader's own typing, and runs only when the reader asks.

/** @import { Python } from "../explorer/python.js" */
/** @import { createEditor } from "./editor.js" */
/** @import { Work } from "./saved.js" */
import { all, part } from "../../render/js/dom.js";
import { mountPlayer } from "../../render/js/player.js";
import { load, save } from "./saved.js";

export const RUNNER = "ascendviz.site.cells.running";
const CUT_SHORT = ["stopped", "tooSlow", "crashed", "needsPython"];

export class Cell extends EventTarget {
  /** @type {AbortController | undefined} stops the run that is under way */
  running;
  /** @type {Work | undefined} what Reset took away */
  discarded;
  outcome = ""; // names the words for the last run or edit
  isUnsaved = false;
  isRestoring = false;

  /**
   * @param {HTMLElement} root
   * @param {Cell[]} above
   * @param {Python} python
   * @param {typeof createEditor} create
   */
  constructor(root, above, python, create) {
    super();
    this.root = root;
    this.above = above;
    this.python = python;
    /** @type {{ key: string, code: string, exercise: string, words: Record<string, string> }} */
    this.given = JSON.parse(String(root.dataset.cell));
    const { code = this.given.code, isSolved = false } = load(this.given.key);
    this.isSolved = isSolved;
    this.outputs = part(root, "outputs");
    /** @type {Node[]} */
    this.givenOutput = [...this.outputs.childNodes];
    this.shownCode = this.given.code; // the code whose output is on the page
    const label = this.given.words.editor;
    this.editor = create({ code, label, onEdit: () => this.edited(), onRun: () => this.run() });
    root.querySelector(".highlight")?.replaceWith(this.editor.element);
    part(root, "actions").hidden = false;
    part(root, "run").addEventListener("click", () => (this.running ? this.running.abort() : this.run()));
    part(root, "reset").addEventListener("click", () => this.reset());
    // The theme turns single keys into shortcuts: "." would leave the page.
    root.addEventListener("keydown", (event) => event.key?.length === 1 && event.stopPropagation());
    python.addEventListener("change", () => this.showState());
    this.showState();
  }

  get isChanged() {
    return this.editor.code !== this.given.code;
  }

  edited() {
    if (this.isRestoring) return;
    this.discarded = undefined;
    this.outcome = this.editor.code === this.shownCode ? "" : "edited";
    this.keep();
  }

  keep() {
    const work = this.isChanged ? { code: this.editor.code, isSolved: this.isSolved } : undefined;
    if (!work) this.isSolved = false;
    this.isUnsaved = !save(this.given.key, work);
    this.showState();
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Work} work */
  restore({ code = this.given.code, isSolved = false }) {
    this.isSolved = isSolved;
    if (code !== this.editor.code) {
      this.running?.abort();
      this.outcome = "";
      this.isRestoring = true;
      this.editor.code = code;
      this.isRestoring = false;
    }
    if (!this.isChanged && this.shownCode !== code) {
      this.outputs.replaceChildren(...this.givenOutput);
      this.shownCode = code;
    }
    this.showState();
  }

  reset() {
    const { discarded } = this;
    this.discarded = discarded ? undefined : { code: this.editor.code, isSolved: this.isSolved };
    this.restore(discarded ?? {});
    this.keep();
  }

  async run() {
    if (this.running) return;
    const { code } = this.editor;
    const above = this.above.map((cell) => cell.editor.code);
    this.running = new AbortController();
    this.showState();
    const request = { code, above, exercise: this.given.exercise, lang: this.root.lang };
    /** @type {{ html: string, outcome: string } | string} */
    const reply = await this.python.call(RUNNER, request, { signal: this.running.signal }).catch(() => {
      // The runner catches all that code can raise, so Python itself is broken.
      this.python.restart();
      return "crashed";
    });
    this.running = undefined;
    this.outcome = typeof reply === "string" ? reply : reply.outcome;
    if (typeof reply === "string") return this.showState();
    if (code !== this.editor.code) this.outcome = "edited";
    this.show(reply.html);
    this.shownCode = code;
    this.isSolved = reply.outcome === "solved";
    this.keep();
  }

  /** @param {string} html */
  show(html) {
    for (const holder of all(this.outputs, ".av-picture")) {
      const player = Reflect.get(holder, "player");
      if (this.givenOutput.includes(holder)) player?.pause();
      else player?.destroy();
    }
    this.outputs.innerHTML = html;
    for (const holder of all(this.outputs, ".av-picture")) mountPlayer(holder);
  }

  showState() {
    const { root, running, python } = this;
    const { words } = this.given;
    const isStale = this.shownCode !== this.editor.code;
    let state = this.outcome || (this.isSolved ? "solved" : isStale ? "edited" : "");
    if (this.isUnsaved && !CUT_SHORT.includes(state)) state = "unsaved";
    if (running) state = python.state === "loading" ? "loading" : "running";
    root.dataset.state = state;
    root.classList.toggle("av-stale", isStale);
    root.ariaBusy = String(Boolean(running));
    const status = part(root, "progress");
    if (status.textContent !== (words[state] ?? "")) status.textContent = words[state] ?? "";
    part(root, "run").textContent = running ? words.stop : words.run;
    const textContent = this.discarded ? words.undo : words.reset;
    Object.assign(part(root, "reset"), { hidden: !this.isChanged && !this.discarded, textContent });
  }
}
