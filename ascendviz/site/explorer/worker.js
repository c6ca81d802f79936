// Runs the real package under Pyodide, and passes JSON to and from the function that the page names.

const ALLOCATIONS_BETWEEN_COLLECTIONS = 100000;

/** @param {string} path */
const beside = (path) => new URL(path, import.meta.url).href;

// Not every host knows the type of .wasm. And if compiling fails, Pyodide only logs it and waits for ever.
const compile = WebAssembly.instantiateStreaming;
const neverCompiled = new Promise((_, reject) => {
  WebAssembly.instantiateStreaming = (download, imports) => {
    const compiled = compile(Promise.resolve(download).then(asWasm), imports);
    compiled.catch(reject);
    return compiled;
  };
});

/** @param {Response} response */
function asWasm(response) {
  const headers = { "Content-Type": "application/wasm" };
  const isKnown = response.headers.get("Content-Type") === headers["Content-Type"];
  return isKnown ? response : new Response(response.body, { headers });
}

/**
 * An import cannot wait for a promise, so this blocks the worker.
 * @param {string} name
 */
function downloadPart(name) {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
  request.open("GET", beside(`python/${name}.zip`), false);
  request.send();
  if (request.status !== 200) throw new Error(`${name}.zip: ${request.status}`);
  return request.response;
}

async function startPyodide() {
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide/pyodide.js", "pyodide/pyodide.asm.js"].map((path) => import(beside(path))),
  );
  return loadPyodide({ indexURL: beside("pyodide/"), createPyodideModule });
}

async function start() {
  const [pyodide, archive] = await Promise.all([
    startPyodide(),
    fetch(beside("python/ascendviz.zip")).then((response) => response.arrayBuffer()),
  ]);
  pyodide.unpackArchive(archive, "zip");
  pyodide.pyimport("parts").install(downloadPart);
  Object.assign(globalThis, { pyodide }); // for the browser's console, and for tests
  pyodide.pyimport("ascendviz");
  // A picture is many small objects and hardly any cycles, so looking for cycles often is wasted time.
  pyodide.pyimport("gc").set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS);
  return pyodide;
}

const started = Promise.race([start(), neverCompiled]);

globalThis.onmessage = async ({ data, ports: [port] }) => {
  try {
    const pyodide = await started;
    const files = data?.bytes ? [pyodide.toPy(data.bytes)] : [];
    port.postMessage({ reply: data && pyodide.pyimport(data.module).answer(data.request, ...files) });
  } catch (error) {
    port.postMessage({ fault: String(error).trim().split("\n").at(-1) });
  }
};
