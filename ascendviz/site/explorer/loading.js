// Files beside this script, each loaded once. Scripts and not fetch(), so that they also load from disk.

const ASSETS = new URL(".", document.currentScript.src);
const loaded = new Map();

// Resolves to what the script leaves in its own `data`.
function load(path) {
  if (!loaded.has(path)) {
    const script = Object.assign(document.createElement("script"), { src: new URL(path, ASSETS), charset: "utf-8" });
    const arrival = new Promise((resolve, reject) => {
      script.onload = () => resolve(script.data);
      script.onerror = () => {
        loaded.delete(path);
        reject(new Error(script.src));
      };
    });
    loaded.set(path, arrival);
    document.head.append(script);
  }
  return loaded.get(path);
}

function whenIdle(action) {
  if (globalThis.requestIdleCallback) requestIdleCallback(action, { timeout: 1000 });
  else setTimeout(action, 200);
}

// plotly adds only zooming by drag, so it waits until the reader comes near a picture.
const plotly = new Promise((resolve) => {
  const arrive = ({ target }) => {
    if (target.closest?.(".av-player")) load("plotly.min.js").then(() => resolve(globalThis.Plotly), () => {});
  };
  document.addEventListener("pointerover", arrive);
  document.addEventListener("focusin", arrive);
});
