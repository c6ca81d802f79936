// Runs the real package under Pyodide, and passes JSON to and from `frames.answer`.

// @ts-expect-error: likewise.
import createPyodideModule from "./pyodide/pyodide.asm.js";
// @ts-expect-error: the build puts Pyodide beside this file.
import { loadPyodide } from "./pyodide/pyodide.js";

// Not every host knows the type of .wasm. And if compiling fails, Pyodide only logs it and waits for ever.
const compile = WebAssembly.instantiateStreaming;
const neverCompiled = new Promise((_, reject) => {
  WebAssembly.instantiateStreaming = (download, imports) => {
    const compiled = compile(Promise.resolve(download).then(asWasm), imports);
    compiled.catch(reject);
    return compiled;
  };
});

function asWasm(response) {
  const headers = { "Content-Type": "application/wasm" };
  return response.headers.get("Content-Type") === headers["Content-Type"]
    ? response
    : new Response(response.body, { headers });
}

async function start() {
  const [pyodide, archive] = await Promise.all([
    loadPyodide({ indexURL: new URL("pyodide/", import.meta.url).href, createPyodideModule }),
    fetch(new URL("ascendviz.zip", import.meta.url)).then((response) => response.arrayBuffer()),
  ]);
  pyodide.unpackArchive(archive, "zip");
  globalThis.pyodide = pyodide; // for the browser's console, and for tests
  return pyodide.pyimport("ascendviz.site.explorer.frames").answer;
}

const started = Promise.race([start(), neverCompiled]);

globalThis.onmessage = async ({ data, ports: [port] }) => {
  try {
    port.postMessage({ reply: (await started)(data) });
  } catch (error) {
    port.postMessage({ fault: String(error).trim().split("\n").at(-1) });
  }
};
