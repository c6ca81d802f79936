// The site's page for profiles. The file goes to the page's own Python in pieces, and nowhere else.

/** @import { Python } from "../../site/explorer/python.js" */
import { all, part } from "../../render/js/dom.js";
import { ASSETS } from "../../site/explorer/loading.js";

const PIECE_BYTES = 2 ** 21;
const SCRIPT = new URL("profile.js", ASSETS);

/**
 * @param {HTMLElement} root
 * @param {Python} python
 */
export function mountDrop(root, python) {
  const words = JSON.parse(root.dataset.words ?? "");
  const picker = /** @type {HTMLInputElement} */ (part(root, "profile-file"));
  const chip = /** @type {HTMLSelectElement} */ (part(root, "chip"));
  const progress = /** @type {HTMLProgressElement} */ (part(root, "profile-progress"));
  const [status, result, opened] = ["reading", "profile-result", "opened"].map((name) => part(root, name));
  /** @type {File[]} */
  let files = [];
  /** @type {Promise<unknown> | undefined} */
  let script;
  let turn = 0;

  /**
   * @param {object} request
   * @param {Uint8Array} [bytes]
   * @returns {Promise<string>}
   */
  async function ask(request, bytes) {
    /** @type {{ text: string, problem?: string } | string} */
    const reply = await python.call("ascendviz.site.profile_worker", { ...request, lang: root.lang }, { bytes });
    if (typeof reply === "string") throw new Error(words[python.state] ?? words[reply]);
    if (reply.problem) throw new Error(reply.problem);
    return reply.text;
  }

  /** @param {() => Promise<void>} work */
  async function reporting(work) {
    status.classList.remove("av-failed");
    status.textContent = words.working;
    try {
      await work();
      status.textContent = "";
    } catch (error) {
      status.classList.add("av-failed");
      status.textContent = /** @type {Error} */ (error).message;
    }
    progress.hidden = true;
  }

  async function read() {
    const own = ++turn;
    const size = files.reduce((sum, file) => sum + file.size, 0);
    script ??= new Promise((resolve) => {
      document.head.append(Object.assign(document.createElement("script"), { src: SCRIPT, onload: resolve }));
    });
    result.replaceChildren();
    root.classList.remove("av-has-report");
    opened.hidden = true;
    Object.assign(progress, { hidden: false, max: size, value: 0 });
    await ask({ action: "start", names: files.map(({ name }) => name), size });
    for (const file of files) {
      for (let start = 0; start === 0 || start < file.size; start += PIECE_BYTES) {
        const bytes = new Uint8Array(await file.slice(start, start + PIECE_BYTES).arrayBuffer());
        if (own !== turn) return;
        const isLast = start + PIECE_BYTES >= file.size;
        await ask({ action: "feed", name: file.name, isFirst: start === 0, isLast }, bytes);
        progress.value += bytes.length;
      }
    }
    if (own === turn) await show();
  }

  async function show() {
    const [html] = await Promise.all([ask({ action: "report", chip: chip.value }), script]);
    result.innerHTML = html;
    opened.hidden = true;
    root.classList.add("av-has-report");
    Reflect.get(globalThis, "ascendvizDrawCharts")();
  }

  /** @param {string} suffix */
  async function save(suffix) {
    const parts = [await ask({ action: suffix })];
    if (suffix === "html") parts.push("<script>", await (await fetch(SCRIPT)).text(), "</script>");
    const href = URL.createObjectURL(new Blob(parts));
    const download = `${files[0].name.replace(/\.csv$/i, "")}_layers.${suffix}`;
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** @param {Iterable<File>} given */
  function take(given) {
    if (![...given].length) return;
    files = [...given];
    reporting(read);
  }

  picker.addEventListener("change", () => {
    take(picker.files ?? []);
    picker.value = "";
  });
  // A file that misses the box would otherwise replace the page.
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      root.classList.toggle("av-dragging", type === "dragover");
      if (type === "drop") take(event.dataTransfer.files);
    });
  }
  part(root, "example").addEventListener("click", (event) => {
    const { table = "", name = "" } = /** @type {HTMLElement} */ (event.currentTarget).dataset;
    take([new File([table], name)]);
  });
  chip.addEventListener("change", () => root.matches(".av-has-report") && reporting(show));
  for (const button of all(root, "[data-save]")) {
    button.addEventListener("click", () => reporting(() => save(button.dataset.save ?? "")));
  }
  root.addEventListener("av-layer", ({ target }) => {
    const link = /** @type {HTMLElement} */ (target).querySelector("[data-link]")?.getAttribute("data-link");
    opened.hidden = !link;
    if (link) location.replace(`#${link}`);
  });
  // A reload or a shared address has a layer's case, but no table.
  opened.hidden = !location.hash.includes("case=");
}
