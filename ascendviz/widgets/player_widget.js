// The notebook's end of the player. plotly.js comes from the kernel, once for the whole page.

const PATIENCE_MILLISECONDS = 20000;

function plotlyFrom(model) {
  globalThis.ascendvizPlotly ??= new Promise((resolve) => (globalThis.ascendvizLoader = { resolve, askedAt: 0 }));
  const loader = globalThis.ascendvizLoader;
  // Ask again if the kernel that was asked has gone without answering.
  if (Date.now() - loader.askedAt > PATIENCE_MILLISECONDS) {
    loader.askedAt = Date.now();
    model.on("msg:custom", async (_message, [source]) => {
      loader.askedAt = Infinity;
      const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
      await import(url);
      URL.revokeObjectURL(url);
      loader.resolve(globalThis.Plotly);
    });
    model.send({ wants: "plotly" });
  }
  return globalThis.ascendvizPlotly;
}

function render({ model, el }) {
  const onOptions = (options) => model.send({ options });
  const draw = () => mountPlayer(el, { markup: model.get("markup"), plotly: plotlyFrom(model), onOptions });
  draw();
  model.on("change:markup", draw);
  return () => el.player.destroy();
}

export default { render };
