// A view with no Python behind it: a saved page, or an output of a notebook.

import { all } from "./dom.js";
import { mountPlayer } from "./player.js";

// A holder has the player's markup itself, or something to show meanwhile and the markup packed beside it.
for (const holder of all(document, ".av-view")) {
  const packed = holder.querySelector(":scope > script.av-markup");
  packed?.remove(); // the script of a notebook's next output comes by here too
  if (packed) onceShown(holder, async () => mountPlayer(holder, { markup: await unpacked(packed.textContent) }));
  else if (holder.querySelector(":scope > .av-player:not(.av-ready)")) mountPlayer(holder);
}

/**
 * What a live widget leaves in its notebook is hidden, and is replaced at every edit.
 * @param {HTMLElement} holder
 * @param {() => void} action
 */
function onceShown(holder, action) {
  const observer = new ResizeObserver(() => {
    if (!holder.clientWidth) return;
    observer.disconnect();
    action();
  });
  observer.observe(holder);
}

/** @param {string} base64 */
function unpacked(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

// What a widget left in a notebook stands in for it, so JupyterLab need not report above it that the widget is missing.
for (const kept of all(document, ".av-kept:not(.av-standing-in)")) {
  kept.classList.add("av-standing-in");
  const widget = kept.closest(".jp-OutputArea-child")?.previousElementSibling?.querySelector(".jp-OutputArea-output");
  if (!widget || widget.querySelector(".av-player")) continue;
  const hush = () => {
    if (!widget.children.length && /model not found|^Loading widget/.test(widget.textContent)) widget.replaceChildren();
  };
  new MutationObserver(hush).observe(widget, { childList: true });
  hush();
}
