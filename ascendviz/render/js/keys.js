// The keys of a picture that has the focus. All others are the host's: JupyterLab keeps Ctrl+S and Shift+Enter.

/** @import { Player } from "./player.js" */
import { part } from "./dom.js";

/** @type {Record<string, (player: Player) => void>} */
const ACTIONS = {
  " ": (player) => player.toggle(),
  ",": (player) => player.stepTo(player.step - 1),
  ".": (player) => player.stepOn(),
  ArrowLeft: (player) => player.stepTo(player.step - 1),
  ArrowRight: (player) => player.stepOn(),
  Home: (player) => player.stepTo(0),
  End: (player) => player.stepTo(-1),
  "Shift ArrowLeft": (player) => player.pin(player.pointer.beside(-1, 0)),
  "Shift ArrowRight": (player) => player.pin(player.pointer.beside(1, 0)),
  "Shift ArrowUp": (player) => player.pin(player.pointer.beside(0, -1)),
  "Shift ArrowDown": (player) => player.pin(player.pointer.beside(0, 1)),
  Enter: (player) => player.open(player.pointer.pinned),
  f: ({ pointer, zoom }) => zoom.fit(pointer.pinned && !zoom.isZoomed ? pointer.bounds(pointer.pinned) : undefined),
  "+": ({ zoom }) => zoom.magnify(2),
  "=": ({ zoom }) => zoom.magnify(2),
  "-": ({ zoom }) => zoom.magnify(1 / 2),
  Escape: (player) => {
    player.pin(null);
    player.zoom.cancel();
    player.zoom.fit();
  },
  "?": ({ root }) => part(root, "help").toggleAttribute("hidden"),
};

/**
 * @param {Player} player
 * @param {AbortSignal} signal
 */
export function listenForKeys(player, signal) {
  const { root } = player;
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const { key, target, shiftKey } = event;
    if (!(target instanceof Element) || !root.contains(target)) return;
    const isHosts = event.ctrlKey || event.metaKey || event.altKey || (shiftKey && key === "Enter");
    // JupyterLab ignores a key that is pressed inside an element with this mark.
    root.toggleAttribute("data-lm-suppress-shortcuts", !isHosts);
    const isControls = target.matches("input, select") || (target.matches("button") && [" ", "Enter"].includes(key));
    const action = ACTIONS[key.length === 1 ? key.toLowerCase() : shiftKey ? `Shift ${key}` : key];
    if (isHosts || isControls || !action) return;
    event.preventDefault();
    event.stopPropagation();
    action(player);
  };
  // On the window and capturing, to come before the host's own listener.
  addEventListener("keydown", press, { capture: true, signal });
}
