// Run by the build under Node.js, with a folder that holds Pyodide and the package's sources.
// Only Pyodide's own Python can write the bytecode that it will load.

const { argv } = Reflect.get(globalThis, "process");
const [, , folder, entry, request] = argv;
const { loadPyodide } = await import(entry);
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/build", folder);
pyodide.runPython("import sys; sys.path.insert(0, '/build')");
pyodide.pyimport("precompile").main(request);

export {};
