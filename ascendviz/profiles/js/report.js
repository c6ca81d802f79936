// Sorts, filters and opens a profile's layers, with no Python. A notebook shows the chart and the table as separate
// outputs, which come and go, so the listeners are the document's.

import { all } from "../../render/js/dom.js";

/**
 * @typedef {object} PlotlyParts
 * @property {{ meta?: string }} layout
 * @property {(name: string, handler: (event: { points: { customdata: number }[] }) => boolean) => void} on
 * @typedef {HTMLElement & PlotlyParts} Plot
 */

/**
 * @param {string} name
 * @param {string} selector
 */
const within = (name, selector) => all(document, `[data-profile="${CSS.escape(name)}"] ${selector}`);

/**
 * Shows a layer's details, and tells whoever can open its explorer.
 * @param {string} name
 * @param {string} rank
 */
function open(name, rank) {
  for (const row of within(name, "tr[data-rank]")) row.ariaCurrent = row.dataset.rank === rank ? "true" : null;
  for (const details of within(name, ".av-profile-details")) details.hidden = details.dataset.rank !== rank;
  const [details] = within(name, ".av-profile-details:not([hidden])");
  details?.dispatchEvent(new CustomEvent("av-layer", { bubbles: true, detail: { name, rank: Number(rank) } }));
  details?.scrollIntoView({ block: "nearest" });
}

/** @param {HTMLTableCellElement} heading */
function sortBy(heading) {
  const table = /** @type {HTMLTableElement} */ (heading.closest("table"));
  const rows = [...table.tBodies[0].rows].map((row) => ({ row, cell: row.cells[heading.cellIndex] }));
  const isNumeric = "order" in rows[0].cell.dataset;
  const descends = heading.ariaSort ? heading.ariaSort === "ascending" : isNumeric && heading.cellIndex > 0;
  const sign = descends ? -1 : 1;
  rows.sort(({ cell: a }, { cell: b }) => {
    const order = isNumeric
      ? Number(a.dataset.order) - Number(b.dataset.order)
      : a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
    return Number(!a.textContent) - Number(!b.textContent) || sign * order;
  });
  table.tBodies[0].append(...rows.map(({ row }) => row));
  for (const other of all(table, "th")) other.ariaSort = null;
  heading.ariaSort = descends ? "descending" : "ascending";
  table.parentElement?.scrollTo({ top: 0 });
}

/** @param {Event} event */
function act(event) {
  const target = event.target instanceof Element ? event.target : undefined;
  const name = target?.closest("[data-profile]")?.getAttribute("data-profile");
  if (!target || !name) return;
  const [heading, rank] = [target.closest("th"), target.closest("tr")?.dataset.rank];
  const isEnter = event instanceof KeyboardEvent && event.key === "Enter" && !event.shiftKey && !event.ctrlKey;
  if (event.type === "click" && heading) sortBy(heading);
  else if (rank && (event.type === "click" || isEnter)) {
    event.stopPropagation();
    open(name, rank);
  } else if (event.type === "input" && target instanceof HTMLInputElement && target.matches(".av-filter")) {
    const folded = (/** @type {string} */ text) => text.toLowerCase().replace(/(\d) ?[x×,*] ?(?=\d)/g, "$1×");
    const wanted = folded(target.value).split(/\s+/);
    for (const row of within(name, "tr[data-rank]")) {
      row.hidden = !wanted.every((word) => folded(row.textContent).includes(word));
    }
  }
}

/** JupyterLab draws the chart in its own time, and again whenever it likes. */
function adoptCharts() {
  for (const plot of /** @type {Plot[]} */ (all(document, ".js-plotly-plot:not(.av-plot)"))) {
    const name = plot.layout?.meta;
    if (typeof name !== "string" || !name.startsWith("av-profile")) continue;
    plot.classList.add("av-plot");
    for (const event of ["plotly_click", "plotly_treemapclick"]) {
      plot.on(event, ({ points: [{ customdata: rank }] }) => {
        if (rank) open(name, `${rank}`);
        return false; // a treemap would zoom in
      });
    }
  }
}

function drawCharts() {
  for (const holder of all(document, ".av-profile-chart:empty")) {
    const { data, layout } = JSON.parse(holder.dataset.figure ?? "");
    Reflect.get(globalThis, "Plotly").newPlot(holder, data, layout, { responsive: true });
  }
}

if (!Reflect.has(globalThis, "ascendvizDrawCharts")) {
  Object.assign(globalThis, { ascendvizDrawCharts: drawCharts });
  for (const type of ["click", "keydown", "input"]) document.addEventListener(type, act, true);
  let isDue = false;
  new MutationObserver(() => {
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      adoptCharts();
    });
  }).observe(document.body, { childList: true, subtree: true });
}
drawCharts();
adoptCharts();
