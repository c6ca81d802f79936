// The frames that the build has drawn. They are scripts and are not fetched, so that they also load from disk.

/** @import { Reply } from "./types.js" */

export const ASSETS = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src);

/**
 * @param {string} link
 * @param {string} lang
 * @returns {Promise<Reply | undefined>}
 */
export async function drawnFrame(link, lang) {
  const { drawn, keyLength } = globalThis.ascendvizSettings;
  const number = drawn.indexOf(`${new URLSearchParams(link).get("view")} ${link.slice(-keyLength)}`);
  if (number < 0) return undefined;
  const src = new URL(`frames/${lang}/${number}.js`, ASSETS);
  const script = Object.assign(document.createElement("script"), { src, charset: "utf-8" });
  await new Promise((resolve) => {
    script.onload = script.onerror = resolve;
    document.head.append(script);
  });
  script.remove();
  const frame = Reflect.get(script, "data");
  if (frame?.link !== link) return undefined;
  return frame.markup ? frame : { problem: frame.problem };
}
