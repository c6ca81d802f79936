// The notebook's end: tells the kernel which layer was opened. It shows nothing itself.

/** @import { Model } from "../../widgets/js/jupyter.js" */
import { writeKeepsakes } from "../../widgets/js/keepsake.js";

/** @param {{ model: Model, el: HTMLElement }} view */
function render({ model, el }) {
  /** @param {Event} event */
  const send = (event) => model.send({ options: /** @type {CustomEvent} */ (event).detail });
  document.addEventListener("av-layer", send);
  el.classList.add("av-listening");
  writeKeepsakes(model);
  return () => document.removeEventListener("av-layer", send);
}

export default { render };
