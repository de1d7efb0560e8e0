// Draws an exported report from the JSON in its own page.
const { view, charts, config } = JSON.parse(document.querySelector("#data").textContent);
if (view) new GraphView(document.querySelector("#view")).show(view);
for (const chart of charts) {
  const holder = document.querySelector(".charts").appendChild(document.createElement("div"));
  Plotly.newPlot(holder, chart.data, chart.layout, { ...config, responsive: true });
}
