// Sorts and filters the tables that site/op_table.py writes. Both live in the address, so a view can be shared, and
// lasts through a change of language.

import { all, part } from "../../render/js/dom.js";
import { folded, holds } from "./names.js";

const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * "maxpool", "MaxPool" and "max_pool" find the same rows.
 * @param {string} text
 */
const plain = (text) => text.normalize("NFKC").toLowerCase().replaceAll("_", "");

/** @param {Record<string, string>} values */
function remember(values) {
  const address = new URL(location.href);
  for (const [name, value] of Object.entries(values)) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  if (address.href !== location.href) history.replaceState(history.state, "", address);
  for (const link of /** @type {HTMLAnchorElement[]} */ (all(document, "a[hreflang]"))) link.search = address.search;
}

/**
 * @param {HTMLElement} list
 * @param {URLSearchParams} asked
 */
function enableFilters(list, asked) {
  const [form] = all(list, "form");
  const [count] = all(form, "output");
  const [box, ...menus] = /** @type {HTMLInputElement[]} */ (all(form, "[name]"));
  const rows = all(list, "tbody > tr[data-tags]").map((element) => ({
    element,
    tags: JSON.parse(String(element.dataset.tags)),
    names: (element.dataset.names ?? "").split(" "),
    text: plain([...element.children].map((cell) => cell.textContent).join(" ")),
  }));

  function filter() {
    const words = box.value.split(/\s+/).map((word) => [plain(word), folded(word)]);
    const chosen = menus.filter((menu) => menu.value);
    for (const { element, tags, names, text } of rows) {
      const hasWords = words.every(
        ([word, key]) => text.includes(word) || (key && names.some((name) => holds(name, key))),
      );
      element.hidden = !(hasWords && chosen.every(({ name, value }) => tags[name]?.includes(value)));
    }
    const shown = rows.filter(({ element }) => !element.hidden).length;
    const format = String(count.dataset.format);
    count.textContent = format.replace("{shown}", String(shown)).replace("{total}", String(rows.length));
    part(list, "op-empty").hidden = shown > 0;
    remember(Object.fromEntries([box, ...menus].map(({ name, value }) => [name, value])));
  }

  for (const control of [box, ...menus]) control.value = asked.get(control.name) ?? "";
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.hidden = false;
  filter();
}

/**
 * In the address, `sort` is the column's number from 1, negative for the descending order.
 * @param {HTMLTableElement} table
 * @param {number} asked
 */
function enableSorting(table, asked) {
  const headers = all(table, ":scope > thead th");
  const [body] = table.tBodies;

  /** @type {(column: number, sign: number) => void} */
  function sort(column, sign) {
    for (const header of headers) header.ariaSort = null;
    headers[column].ariaSort = sign > 0 ? "ascending" : "descending";
    const key = (/** @type {HTMLTableRowElement} */ row) => row.cells[column].textContent;
    body.append(...[...body.rows].sort((first, second) => sign * collator.compare(key(first), key(second))));
    remember({ sort: String(sign * (column + 1)) });
  }

  headers.forEach((header, column) => {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    header.addEventListener("click", () => sort(column, header.ariaSort === "ascending" ? -1 : 1));
    if (Math.abs(asked) === column + 1) sort(column, Math.sign(asked));
  });
}

/** @param {HTMLElement} list */
export function enableList(list) {
  const asked = new URLSearchParams(location.search);
  enableFilters(list, asked);
  enableSorting(part(list, "op-table"), Number(asked.get("sort")));
}
