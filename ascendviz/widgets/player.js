// The notebook's end of the player.

import { mountPlayer } from "../render/js/player.js";

/** @param {{ model: any, el: HTMLElement }} view */
function render({ model, el }) {
  /** @param {object} options */
  const onOptions = (options) => model.send({ options });
  const draw = () => mountPlayer(el, { markup: model.get("markup"), onOptions });
  let player = draw();
  model.on("change:markup", () => {
    player = draw();
  });
  return () => player.destroy();
}

export default { render };
