// Brings a page's pictures and explorers to life. The first explorer is the one that the address describes.

import { mountDrop } from "../../profiles/js/drop.js";
import { all } from "../../render/js/dom.js";
import { mountPlayer } from "../../render/js/player.js";
import { startCells } from "../cells/cells.js";
import { Address } from "./address.js";
import { Explorer } from "./explorer.js";
import { Python } from "./python.js";

function start() {
  const python = new Python();
  const [explorer] = all(document, ".av-explorer").map((root) => new Explorer(root, python));
  if (explorer) {
    explorer.address = new Address((place) => explorer.follow(place), explorer.root.matches(".av-any-operator"));
    explorer.address.read(location.href);
    for (const button of all(document, ".av-try")) {
      button.addEventListener("click", () => {
        if (button.dataset.link) explorer.openPreset(button.dataset.link, "");
        explorer.root.scrollIntoView();
      });
    }
    const whenIdle = globalThis.requestIdleCallback ?? ((action) => setTimeout(action, 200));
    whenIdle(() => explorer.warmUp(), { timeout: 1000 });
  }
  for (const root of all(document, ".av-drop")) mountDrop(root, python);
  for (const holder of all(document, ".av-picture")) mountPlayer(holder);
  startCells(python);
}

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
else start();
