// The notebook's end of the player.

/** @import { Model } from "./jupyter.js" */
import { all } from "../../render/js/dom.js";
import { mountPlayer } from "../../render/js/player.js";
import { writeKeepsakes } from "./keepsake.js";
import { watchKernel } from "./kernel.js";

/** @param {{ model: Model, el: HTMLElement }} view */
function render({ model, el }) {
  const notice = Object.assign(document.createElement("div"), { className: "av-gone", role: "alert", hidden: true });
  const holder = document.createElement("div");
  el.classList.add("av-themed");
  el.append(notice, holder);
  /** @param {object} options */
  const send = (options) => model.send({ options });
  const draw = () => mountPlayer(holder, { markup: model.get("markup"), onOptions: notice.hidden ? send : undefined });
  let player = draw();
  model.on("change:markup", () => {
    player = draw();
  });
  const stopWatching = watchKernel(model, el, (isGone) => {
    const { step, root } = player;
    Object.assign(notice, { hidden: !isGone, textContent: model.get("kernel_gone")[root.lang] });
    player = draw();
    player.show(step);
    for (const control of all(el.closest(".av-explorer") ?? el, ".av-row :is(input, select, button)")) {
      control.toggleAttribute("disabled", isGone);
    }
  });
  writeKeepsakes(model);
  return () => {
    stopWatching();
    player.destroy();
  };
}

export default { render };
