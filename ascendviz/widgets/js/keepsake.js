// In JupyterLab, puts what keepsake.py sends into the notebook's outputs.

/** @import { Model, Notebook, Output } from "./jupyter.js" */

/** @param {Model} model */
export function writeKeepsakes(model) {
  const notebook = model.widget_manager.context?.model;
  if (!notebook?.cells) return;
  model.on("msg:custom", (/** @type {Output} */ output) => {
    const newest = output.metadata.ascendviz;
    for (const { outputs, index, name, edition } of keepsakesOf(notebook)) {
      if (name === newest?.name && edition !== newest.edition) outputs.set(index, output);
    }
  });
  model.send({ notebook: Object.fromEntries(keepsakesOf(notebook).map(({ name, edition }) => [name, edition])) });
}

/** @param {Notebook} notebook */
function keepsakesOf(notebook) {
  return [...notebook.cells].flatMap(({ outputs }) =>
    Array.from({ length: outputs?.length ?? 0 }, (_, index) => {
      const mark = outputs?.get(index).metadata.ascendviz;
      return outputs && mark ? [{ outputs, index, ...mark }] : [];
    }).flat(),
  );
}
