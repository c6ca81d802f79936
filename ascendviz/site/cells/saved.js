// The reader's code and progress. They stay in this browser, under names that both languages share.

import { ASSETS } from "../explorer/loading.js";

/** @typedef {{ code?: string, isSolved?: boolean }} Work */

// Several sites may share a host.
const PREFIX = `ascendviz ${ASSETS.pathname} `;

/**
 * @param {string} key
 * @returns {Work}
 */
export function load(key) {
  try {
    const { code, isSolved } = JSON.parse(localStorage.getItem(PREFIX + key) ?? "{}");
    return { code: typeof code === "string" ? code : undefined, isSolved: isSolved === true };
  } catch {
    return {};
  }
}

/**
 * Tells whether the browser took it. Without `work`, the cell is forgotten.
 * @param {string} key
 * @param {Work} [work]
 */
export function save(key, work) {
  try {
    if (work) localStorage.setItem(PREFIX + key, JSON.stringify(work));
    else localStorage.removeItem(PREFIX + key);
    return true;
  } catch {
    return false;
  }
}

/** @param {string} folder such as "course/" */
export function keysUnder(folder) {
  try {
    const names = Object.keys(localStorage).filter((name) => name.startsWith(PREFIX + folder));
    return names.map((name) => name.slice(PREFIX.length));
  } catch {
    return [];
  }
}
