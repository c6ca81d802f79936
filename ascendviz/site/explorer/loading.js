// Files beside this script, each loaded once. Scripts and not fetch(), so that they also load from disk.

export const ASSETS = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src);
const loaded = new Map();

// Resolves to what the script leaves in its own `data`.
export function load(path) {
  if (!loaded.has(path)) {
    const script = Object.assign(document.createElement("script"), { src: new URL(path, ASSETS), charset: "utf-8" });
    const arrival = new Promise((resolve, reject) => {
      script.onload = () => resolve(Reflect.get(script, "data"));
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

export function whenIdle(action) {
  if (globalThis.requestIdleCallback) requestIdleCallback(action, { timeout: 1000 });
  else setTimeout(action, 200);
}
