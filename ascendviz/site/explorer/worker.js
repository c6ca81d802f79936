// Runs the real package under Pyodide, and passes JSON to and from `frames.answer`.

import { loadPyodide } from "./pyodide/pyodide.js";
import createPyodideModule from "./pyodide/pyodide.asm.js";

async function start() {
  const [pyodide, archive] = await Promise.all([
    loadPyodide({ indexURL: new URL("pyodide/", import.meta.url).href, createPyodideModule }),
    fetch(new URL("ascendviz.zip", import.meta.url)).then((response) => response.arrayBuffer()),
  ]);
  pyodide.unpackArchive(archive, "zip");
  globalThis.pyodide = pyodide;
  return pyodide.pyimport("ascendviz.site.explorer.frames").answer;
}

const started = start();

onmessage = async ({ data, ports: [port] }) => {
  try {
    port.postMessage({ reply: (await started)(data) });
  } catch (error) {
    port.postMessage({ fault: String(error).trim().split("\n").at(-1) });
  }
};
