// A view with no Python behind it: a saved page, or an output of a notebook.

import { all } from "./dom.js";
import { mountPlayer } from "./player.js";

// A notebook's output holds a still, with the player's markup beside it; a page holds the player itself.
for (const holder of all(document, ".av-view")) {
  const markup = holder.querySelector(":scope > script.av-markup")?.textContent;
  if (markup) mountPlayer(holder, { markup: JSON.parse(markup) });
  else if (holder.querySelector(":scope > .av-player:not(.av-ready)")) mountPlayer(holder);
}
