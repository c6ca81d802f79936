// The page's address describes what its explorer shows, so that a reload, Back or a change of language returns to it.
// Python writes and reads the link of a picture (links.py). The fields that only the page knows are added here.

import { all } from "../../render/js/dom.js";

const PAGE_FIELD = /^(step|pin|typed|at)=/;
// Safari allows 100 writes in ten seconds, and a slider that is dragged asks for more. After a burst, they are spaced.
const BURST = 30;
const SPACING_MILLISECONDS = 150;

/**
 * @typedef {object} Place
 * @property {string} link
 * @property {number} [step]
 * @property {string} [pin]
 * @property {Record<string, string>} [typed] what the controls hold that has made no picture yet
 * @property {string} [at] the section of the page that the reader went to
 */

/** @param {Place} place */
export function fragmentOf({ link, step, pin, typed = {}, at }) {
  const values = { step, pin, typed: Object.keys(typed).length ? JSON.stringify(typed) : undefined, at };
  const fields = Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
  // The case stays last, where its checksum shows that nothing was cut off.
  return fields.length ? link.replace("&case=", `&${new URLSearchParams(fields)}&case=`) : link;
}

/**
 * @param {string} fragment
 * @returns {Place}
 */
function placeOf(fragment) {
  const fields = new URLSearchParams(fragment);
  const step = fields.get("step") ?? "";
  return {
    link: fragment
      .split("&")
      .filter((field) => !PAGE_FIELD.test(field))
      .join("&"),
    step: /^\d{1,9}$/.test(step) ? Number(step) : undefined,
    pin: fields.get("pin") ?? undefined,
    typed: textsIn(fields.get("typed") ?? "{}"),
    at: fields.get("at") ?? undefined,
  };
}

/** @param {string} json */
function textsIn(json) {
  try {
    return Object.fromEntries(Object.entries(JSON.parse(json)).filter(([, text]) => typeof text === "string"));
  } catch {
    return {};
  }
}

/**
 * @param {string} link
 * @param {string} view
 */
export function inView(link, view) {
  return link.replace(/&view=[^&]*/, `&view=${encodeURIComponent(view)}`);
}

/** @param {string} link */
export function caseIn(link) {
  return new URLSearchParams(link).get("case");
}

/** @param {string} link */
export function hasOptions(link) {
  return !/^v=1&view=[^&]*&case=[^&]*$/.test(link);
}

export class Address {
  /** @type {Place | undefined} */
  #place;
  #recentWrites = 0;
  #isBehind = false;

  /**
   * @param {(place: Place) => void} onLink is called for the link that the page opens with, and for each later one
   * @param {boolean} takesAny whether a fragment that is no section of the page counts as a link, however it looks
   */
  constructor(onLink, takesAny) {
    this.onLink = onLink;
    this.takesAny = takesAny;
    addEventListener("hashchange", ({ newURL }) => this.read(newURL));
  }

  /** @param {string} address */
  read(address) {
    const fragment = new URL(address).hash.slice(1);
    const section = all(document, "[id]").find(({ id }) => encodeURI(id) === fragment);
    if (fragment && !section && (this.takesAny || /(^|&)(v|case)=/.test(fragment))) {
      this.#isBehind = false;
      this.#place = placeOf(fragment);
      this.#passOn(this.#place);
      this.onLink(this.#place);
    } else if (this.#place) this.write({ ...this.#place, at: section?.id });
  }

  /** @param {Place} place */
  write(place) {
    this.#place = place;
    this.#passOn(place);
    this.#isBehind = true;
    this.#catchUp();
  }

  /** @param {Place} place */
  #passOn(place) {
    const translations = /** @type {HTMLAnchorElement[]} */ (all(document, "a[hreflang]"));
    for (const translation of translations) translation.hash = fragmentOf({ ...place, at: undefined });
  }

  #catchUp() {
    if (!this.#place || !this.#isBehind || this.#recentWrites >= BURST) return;
    this.#isBehind = false;
    const hash = `#${fragmentOf(this.#place)}`;
    if (hash === location.hash) return;
    history.replaceState(history.state, "", hash);
    this.#recentWrites += 1;
    if (this.#recentWrites === 1) this.#recover();
  }

  #recover() {
    setTimeout(() => {
      this.#recentWrites -= 1;
      if (this.#recentWrites) this.#recover();
      this.#catchUp();
    }, SPACING_MILLISECONDS);
  }
}
