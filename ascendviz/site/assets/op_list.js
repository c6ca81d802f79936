// Sorts and filters the tables that site/op_table.py writes. The filters live in the address, so a view can be shared.
(() => {
  const collator = new Intl.Collator(undefined, { numeric: true });
  // "maxpool", "MaxPool" and "max_pool" find the same rows.
  const folded = (text) => text.normalize("NFKC").toLowerCase().replaceAll("_", "");

  function enableFilters(list) {
    const form = list.querySelector("form");
    const count = form.querySelector("output");
    const controls = [...form.querySelectorAll("[name]")];
    const selects = [...form.querySelectorAll("select")];
    const rows = [...list.querySelector("table").tBodies[0].rows].map((element) => ({
      element,
      tags: JSON.parse(element.dataset.tags),
      text: folded([...element.cells].map((cell) => cell.textContent).join(" ")),
    }));

    function filter() {
      const words = folded(form.elements.text.value).split(/\s+/);
      const chosen = selects.filter((select) => select.value);
      for (const { element, tags, text } of rows) {
        element.hidden = !(
          words.every((word) => text.includes(word)) && chosen.every(({ name, value }) => tags[name]?.includes(value))
        );
      }
      const shown = rows.filter(({ element }) => !element.hidden).length;
      count.value = count.dataset.format.replace("{shown}", shown).replace("{total}", rows.length);
      list.querySelector(".av-op-empty").hidden = shown > 0;
    }

    function remember() {
      const address = new URL(location.href);
      for (const { name, value } of controls) {
        if (value) address.searchParams.set(name, value);
        else address.searchParams.delete(name);
      }
      history.replaceState(history.state, "", address);
    }

    const asked = new URLSearchParams(location.search);
    for (const control of controls) control.value = asked.get(control.name) ?? "";
    form.addEventListener("input", () => {
      filter();
      remember();
    });
    form.addEventListener("submit", (event) => event.preventDefault());
    form.hidden = false;
    filter();
  }

  function enableSorting(table) {
    const headers = [...table.tHead.rows[0].cells];
    const body = table.tBodies[0];
    headers.forEach((header, column) => {
      const button = document.createElement("button");
      button.append(...header.childNodes);
      header.append(button);
      header.addEventListener("click", () => {
        const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
        for (const other of headers) other.removeAttribute("aria-sort");
        header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
        const key = (row) => row.cells[column].textContent;
        body.append(...[...body.rows].sort((first, second) => sign * collator.compare(key(first), key(second))));
      });
    });
  }

  function start() {
    for (const list of document.querySelectorAll(".av-op-list")) {
      enableFilters(list);
      enableSorting(list.querySelector("table"));
    }
  }

  if (globalThis.document$)
    globalThis.document$.subscribe(start); // the theme's signal for each page shown
  else document.addEventListener("DOMContentLoaded", start);
})();
