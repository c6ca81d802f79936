// Tells whether the kernel that made a widget can still answer it.

/** @import { Model } from "./jupyter.js" */

/**
 * Returns a function that stops watching.
 * @param {Model} model
 * @param {HTMLElement} el
 * @param {(isGone: boolean) => void} onChange
 */
export function watchKernel(model, el, onChange) {
  const manager = model.widget_manager;
  const maker = manager.kernel?.id;
  let [hasDied, wasGone] = [false, false];
  const check = () => {
    const { kernel } = manager;
    hasDied ||= ["restarting", "autorestarting", "dead"].includes(kernel?.status ?? "");
    const isAway = kernel?.id !== maker || (kernel?.connectionStatus ?? "connected") !== "connected";
    const isGone = hasDied || isAway || el.classList.contains("jupyter-widgets-disconnected");
    if (isGone !== wasGone) onChange(isGone);
    wasGone = isGone;
  };
  // ipywidgets notices only a restart that was asked for. JupyterLab's session also tells of a crash or a shutdown.
  const session = manager.context?.sessionContext;
  const signals = session ? [session.statusChanged, session.kernelChanged, session.connectionStatusChanged] : [];
  for (const signal of signals) signal.connect(check);
  model.on("comm_live_update", check);
  requestAnimationFrame(check);
  return () => {
    for (const signal of signals) signal.disconnect(check);
  };
}
