// Hands the fixed shapes of a picture to plotly, which adds zooming by drag. Labels and whatever
// moves stay in the SVG layer above it, so that a step or a hover never redraws the figure.

function traceOf(path, [left, top], scale) {
  const x = [];
  const y = [];
  for (const outline of path.getAttribute("d").split("M").slice(1)) {
    const numbers = outline.replace("Z", "").split(" ").map(Number);
    if (outline.endsWith("Z")) numbers.push(numbers[0], numbers[1]);
    for (let i = 0; i < numbers.length; i += 2) {
      x.push(left + numbers[i]);
      y.push(top + numbers[i + 1]);
    }
    x.push(null);
    y.push(null);
  }
  const { fill, stroke } = getComputedStyle(path);
  const line = {
    color: stroke === "none" ? "transparent" : stroke,
    width: scale * Number(path.getAttribute("stroke-width")),
    dash: path.hasAttribute("stroke-dasharray") ? "4px,3px" : "solid",
    simplify: false,
  };
  const paint = fill === "none" ? {} : { fill: "toself", fillcolor: fill };
  return { type: "scatter", mode: "lines", hoverinfo: "skip", x, y, line, ...paint };
}

class Plot {
  constructor(stage) {
    this.stage = stage;
    this.holder = stage.querySelector(".av-plot");
    this.svg = stage.querySelector(".av-marks");
  }

  // `layout` is [width, height, panel origins].
  async draw(layout = this.layout) {
    this.layout = layout;
    const [width, height, origins] = layout;
    this.frame(0, 0, width, height);
    const pixels = this.stage.getBoundingClientRect();
    if (!this.Plotly || pixels.width < 10) return;
    const traces = [...this.svg.querySelectorAll(".av-base path")].map((path) =>
      traceOf(path, origins[path.parentNode.dataset.panel], pixels.width / width),
    );
    const isNew = !this.holder.data;
    await this.Plotly.react(
      this.holder,
      traces,
      {
        width: pixels.width,
        height: pixels.height,
        margin: { l: 0, r: 0, t: 0, b: 0 },
        xaxis: { visible: false, range: [0, width] },
        yaxis: { visible: false, range: [height, 0], scaleanchor: "x" },
        paper_bgcolor: "transparent",
        plot_bgcolor: "transparent",
        showlegend: false,
        hovermode: false,
        // On a touch screen, a drag must scroll the page.
        dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
      },
      { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClick: false },
    );
    if (isNew) this.holder.on("plotly_relayout", () => this.follow());
    this.stage.classList.add("av-plotted");
  }

  frame(...viewBox) {
    this.svg.setAttribute("viewBox", viewBox.join(" "));
    this.stage.closest(".av-player").classList.toggle("av-zoomed", this.isZoomed);
  }

  follow() {
    const [left, right] = this.holder.layout.xaxis.range;
    const [bottom, top] = this.holder.layout.yaxis.range;
    this.frame(left, top, right - left, bottom - top);
  }

  // Shows a rectangle of the picture, or all of it.
  fit([x, y, width, height] = [0, 0, ...this.layout]) {
    const scale = Math.min(1, Math.max(width / this.layout[0], height / this.layout[1]));
    const [wide, high] = [scale * this.layout[0], scale * this.layout[1]];
    const [left, top] = [x + (width - wide) / 2, y + (height - high) / 2];
    this.frame(left, top, wide, high);
    if (!this.holder.data) return;
    this.Plotly.relayout(this.holder, { "xaxis.range": [left, left + wide], "yaxis.range": [top + high, top] });
  }

  get isZoomed() {
    return this.svg.viewBox.baseVal.width < this.layout[0] - 2;
  }

  destroy() {
    if (this.holder.data) this.Plotly.purge(this.holder);
    this.Plotly = null;
  }
}
