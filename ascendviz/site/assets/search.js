// The search box that site/search.py writes. Pagefind finds the pages; this decides their order and shows them.

import { folded, holds } from "./names.js";

const CHINESE = /[\u3000-\u9fff\uff00-\uffef]/g;
// The index has a space on each side of a Chinese character, and a full stop after each block.
const ADDED_SPACE =
  /(?<=\p{sc=Han}) (?=[\p{sc=Han}.])|(?<=[\u3000-\u303f\uff00-\uffef]) | (?=[\u3000-\u303f\uff00-\uffef])/gu;
const TERM = /\p{Script=Han}+|[^\s\p{Script=Han}\u3000-\u303f,;"]+/gu;
const SHORTEST_PART_OF_A_NAME = 2;
const RESULTS_AT_A_TIME = 20;
const [WORDS_BEFORE, WORDS_AFTER] = [14, 36];

/**
 * @typedef {{ id: string, text: string, location: number, element: string }} Anchor
 * @typedef {{ content: string, locations: number[], anchors: Anchor[], meta: Record<string, string> }} Page
 * @typedef {{ id: string, data: () => Promise<Page> }} Hit
 * @typedef {object} Pagefind
 * @property {(query: string | null, options?: object) => Promise<{ results: Hit[] }>} search
 * @property {() => Promise<Record<string, Record<string, number>>>} filters
 */

/** @param {string} text */
const spaced = (text) => text.replace(CHINESE, " $& ").replaceAll('"', " ").trim().replace(/\s+/g, " ");
/** @param {string} text */
const unspaced = (text) => text.replace(ADDED_SPACE, "");

/**
 * The page of that name, pages with that other name, and then names that hold it, shortest first.
 * @param {Pagefind} pagefind
 * @param {string} name
 */
async function byName(pagefind, name) {
  const known = Object.keys((await pagefind.filters()).name ?? {});
  const holders = known.filter((other) =>
    name.length < SHORTEST_PART_OF_A_NAME ? other === name : holds(other, name),
  );
  if (!holders.length) return [];
  const tiers = [
    { filters: { title: name }, sort: { length: "asc" } },
    { filters: { name }, sort: { likeness: "asc" } },
    { filters: { name: { any: holders } }, sort: { length: "asc" } },
  ];
  const found = await Promise.all(tiers.map((tier) => pagefind.search(null, tier)));
  return found.flatMap(({ results }) => results);
}

/**
 * The pages that have a Chinese phrase, or an English word. A word that no page has may be the start of one.
 * @param {Pagefind} pagefind
 * @param {string} term
 */
async function byTerm(pagefind, term) {
  const { results: exact } = await pagefind.search(`"${spaced(term)}"`);
  if (exact.length || term.match(CHINESE)) return exact;
  const { results: begun } = await pagefind.search(term);
  // Pagefind shortens a word that it does not know until something matches.
  const best = await begun[0]?.data();
  return best?.content.toLowerCase().includes(term.toLowerCase()) ? begun : [];
}

/**
 * The pages with the whole phrase, and then those with all its terms, each in Pagefind's order of relevance.
 * @param {Pagefind} pagefind
 * @param {string} query
 */
async function byText(pagefind, query) {
  const terms = (query.match(TERM) ?? []).filter(folded);
  const [ranked, phrase, [first = [], ...others]] = await Promise.all([
    pagefind.search(spaced(query)),
    pagefind.search(`"${spaced(query)}"`),
    Promise.all(terms.map((term) => byTerm(pagefind, term))),
  ]);
  const ranks = new Map(ranked.results.map(({ id }, rank) => [id, rank]));
  const rank = (/** @type {Hit} */ hit) => ranks.get(hit.id) ?? ranks.size;
  const required = others.map((hits) => new Set(hits.map(({ id }) => id)));
  const withAllTerms = first.filter(({ id }) => required.every((ids) => ids.has(id)));
  return [phrase.results, withAllTerms].flatMap((hits) => hits.toSorted((one, other) => rank(one) - rank(other)));
}

/**
 * @param {Pagefind} pagefind
 * @param {string} query
 */
async function find(pagefind, query) {
  const hits = (await Promise.all([byName(pagefind, folded(query)), byText(pagefind, query)])).flat();
  const seen = new Set();
  return hits.filter(({ id }) => !seen.has(id) && seen.add(id));
}

/**
 * @param {string} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * The words around the first match, with the matches marked.
 * @param {Page} page
 */
function excerpt({ content, locations }) {
  const words = content.replaceAll("&lt;", "<").replaceAll("&gt;", ">").split(/\s+/);
  const start = Math.max(0, (locations[0] ?? 0) - WORDS_BEFORE);
  const marked = words
    .slice(start, (locations[0] ?? 0) + WORDS_AFTER)
    .map((word, index) => ({ word, isMatch: locations.includes(start + index) }));
  return marked.flatMap(({ word, isMatch }, index) => {
    const pair = `${marked[index - 1]?.word ?? ""} ${word}`;
    return [unspaced(pair) === pair ? " " : "", isMatch ? element("mark", {}, word) : word];
  });
}

/**
 * @param {Page} page
 * @param {URL} top
 */
function resultItem(page, top) {
  const { meta, locations, anchors } = page;
  const section = anchors.findLast(
    ({ element, location }) => /^h[23]$/.test(element) && location <= (locations[0] ?? -1),
  );
  const address = Object.assign(new URL(meta.address ?? "", top), { hash: section?.id ?? "" });
  const heading = element("h1", {}, meta.label ?? "");
  if (section) heading.append(element("small", {}, ` › ${unspaced(spaced(section.text))}`));
  const words = meta.summary && !locations.length ? [meta.summary] : excerpt(page);
  const article = element("article", { className: "md-search-result__article md-typeset" }, heading);
  article.append(element("p", {}, ...words));
  if (meta.warning && !locations.length) article.append(element("p", { className: "av-difference" }, meta.warning));
  const link = element("a", { className: "md-search-result__link", href: address.href }, article);
  return element("li", { className: "md-search-result__item" }, link);
}

class SearchBox {
  /** @type {Promise<Pagefind> | undefined} */
  #pagefind;
  /** @type {Hit[]} */
  #hits = [];
  #shown = 0;
  #drawn = Promise.resolve();

  /** @param {HTMLElement} root */
  constructor(root) {
    const part = (/** @type {string} */ name) => /** @type {HTMLElement} */ (root.querySelector(`.md-search${name}`));
    this.root = root;
    this.top = new URL(root.dataset.top ?? "", location.href);
    /** @type {Record<string, string>} */
    this.words = JSON.parse(root.dataset.words ?? "{}");
    this.toggle = /** @type {HTMLInputElement} */ (document.getElementById("__search"));
    this.input = /** @type {HTMLInputElement} */ (part("__input"));
    this.status = part("-result__meta");
    this.list = part("-result__list");
    this.scroller = part("__scrollwrap");
    this.wire();
  }

  wire() {
    const { root, input, toggle, list, scroller } = this;
    // An input method sends input events, and no key events.
    input.addEventListener("input", () => this.search());
    input.addEventListener("focus", () => {
      toggle.checked = true;
      this.pagefind().catch(() => {});
    });
    toggle.addEventListener("change", () => toggle.checked && input.focus());
    input.form?.addEventListener("submit", async (event) => {
      event.preventDefault();
      await this.search();
      list.querySelector("a")?.click();
    });
    list.addEventListener("click", () => (toggle.checked = false));
    scroller.addEventListener("scroll", () => {
      if (scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight) this.showMore();
    });
    root.addEventListener("keydown", (event) => this.press(event));
    document.addEventListener("keydown", (event) => {
      const isTyping = event.target instanceof Element && event.target.matches("input, select, textarea");
      if (event.key !== "/" || isTyping) return;
      event.preventDefault();
      input.select();
      input.focus();
    });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.isComposing) return;
    const stops = [this.input, ...this.list.querySelectorAll("a")];
    const here = stops.indexOf(/** @type {HTMLInputElement} */ (event.target));
    if (event.key === "Escape") {
      this.toggle.checked = false;
      stops[here]?.blur();
    } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      stops[here + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
    }
  }

  pagefind() {
    const { href } = new URL(`${this.root.dataset.index}pagefind.js`, this.top);
    this.#pagefind ??= import(href);
    return this.#pagefind;
  }

  async search() {
    const typed = this.input.value;
    const query = typed.normalize("NFKC");
    this.toggle.checked = true;
    this.root.ariaBusy = "true";
    let [hits, outcome] = [/** @type {Hit[]} */ ([]), "prompt"];
    try {
      if (folded(query)) {
        hits = await find(await this.pagefind(), query);
        outcome = ["none", "one"][hits.length] ?? "many";
      }
    } catch {
      outcome = "failed";
    }
    if (typed !== this.input.value) return;
    [this.#hits, this.#shown] = [hits, 0];
    await this.showMore();
    if (hits !== this.#hits) return;
    this.status.textContent = (this.words[outcome] ?? "").replace("{count}", String(hits.length));
    this.root.ariaBusy = "false";
  }

  showMore() {
    const [hits, start] = [this.#hits, this.#shown];
    this.#shown += RESULTS_AT_A_TIME;
    const pages = Promise.allSettled(hits.slice(start, this.#shown).map((hit) => hit.data()));
    this.#drawn = this.#drawn.then(async () => {
      const items = (await pages).flatMap((page) =>
        page.status === "fulfilled" ? resultItem(page.value, this.top) : [],
      );
      if (hits !== this.#hits) return;
      if (start) this.list.append(...items);
      else this.list.replaceChildren(...items);
    });
    return this.#drawn;
  }
}

export function enableSearch() {
  const root = document.querySelector(".md-search.av-search");
  // A page that was opened from disk cannot fetch the index, so it shows no box.
  if (!(root instanceof HTMLElement) || location.protocol === "file:") return;
  for (const part of document.querySelectorAll(".av-search")) part.removeAttribute("hidden");
  const box = new SearchBox(root);
  box.input.value = new URLSearchParams(location.search).get("q") ?? "";
  if (box.input.value) box.search();
}
