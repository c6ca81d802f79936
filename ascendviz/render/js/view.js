// A view with no Python behind it: a saved page, or an output of a notebook.

import { all } from "./dom.js";
import { mountPlayer } from "./player.js";

// A notebook's output holds a still, with the player's markup beside it; a page holds the player itself.
for (const holder of all(document, ".av-view")) {
  const markup = holder.querySelector(":scope > script.av-markup")?.textContent;
  if (markup) mountPlayer(holder, { markup: JSON.parse(markup) });
  else if (holder.querySelector(":scope > .av-player:not(.av-ready)")) mountPlayer(holder);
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
