// Brings a page's cells to life, and with them a lesson's count of solved exercises, its reset and its notebook.

/** @import { Python } from "../explorer/python.js" */
import { all, part } from "../../render/js/dom.js";
import { ASSETS } from "../explorer/loading.js";
import { Cell, RUNNER } from "./cell.js";
import { keysUnder, load, save } from "./saved.js";

/** @param {Python} python */
export async function startCells(python) {
  /** @type {Cell[]} */
  const cells = [];
  const refresh = () => {
    for (const cell of cells) if (!cell.isUnsaved) cell.restore(load(cell.given.key));
    showProgress();
  };
  // Another tab, or the page that Back returns from, may have changed what is saved.
  addEventListener("storage", refresh);
  addEventListener("pageshow", refresh);
  showProgress();
  for (const button of all(document, ".av-start-again")) {
    button.addEventListener("click", () => {
      if (!confirm(button.dataset.question)) return;
      for (const key of keysUnder(String(button.dataset.folder))) save(key);
      for (const cell of cells) cell.restore({});
      showProgress();
    });
  }
  for (const link of /** @type {HTMLAnchorElement[]} */ (all(document, ".av-download"))) {
    link.addEventListener("click", (event) => {
      if (!cells.some((cell) => cell.isChanged)) return;
      event.preventDefault();
      download(link, cells);
    });
  }

  const roots = all(document, "[data-cell]");
  if (!roots.length) return;
  const editor = python.isPossible && (await import(new URL("editor.js", ASSETS).href).catch(() => undefined));
  if (!editor) return roots.forEach(showUnavailable);
  for (const root of roots) cells.push(new Cell(root, [...cells], python, editor.createEditor));
  for (const cell of cells) cell.addEventListener("change", showProgress);
  // Has Python import the course before the reader's first run does.
  python.call(RUNNER, { code: "", above: [], exercise: "", lang: roots[0].lang }).catch(() => {});
}

/** @param {HTMLElement} root */
function showUnavailable(root) {
  part(root, "progress").textContent = JSON.parse(String(root.dataset.cell)).words.unavailable;
  part(root, "run").hidden = true;
  part(root, "actions").hidden = false;
}

function showProgress() {
  for (const tally of all(document, ".av-tally")) {
    const keys = String(tally.dataset.exercises).split(" ");
    const solved = keys.filter((key) => load(key).isSolved).length;
    tally.textContent = String(tally.dataset.words).replace("{solved}", String(solved));
    tally.classList.toggle("av-complete", solved === keys.length);
  }
  for (const button of all(document, ".av-start-again")) {
    button.hidden = !keysUnder(String(button.dataset.folder)).length;
  }
}

/**
 * Saves the lesson's notebook with the reader's code in it.
 * @param {HTMLAnchorElement} link
 * @param {Cell[]} cells
 */
async function download(link, cells) {
  const notebook = await (await fetch(link.href)).json();
  for (const each of notebook.cells) {
    const source = [each.source].flat().join("");
    // An exercise is followed by the line that checks it.
    const cell = cells.find(({ given }) => source === given.code || (given.exercise && source.startsWith(given.code)));
    if (cell && each.cell_type === "code") each.source = cell.editor.code + source.slice(cell.given.code.length);
  }
  const href = URL.createObjectURL(new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" }));
  Object.assign(document.createElement("a"), { href, download: link.download }).click();
}
