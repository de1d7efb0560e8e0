// The graph view: a vis-network camera, a timeline, a legend and a details card. Stepping never leaves the browser.
// Users' text goes in through textContent only.

const PLAY_MILLISECONDS = 1500, WALK_MILLISECONDS = 900;
const COLOURINGS = { score: "Score", truth: "Truth", class: "Class" };
const GLYPHS = { circle: "●", diamond: "◆", triangle: "▲" };

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function button(label, name, onclick, className = "") {
  return element("button", { type: "button", textContent: label, ariaLabel: name, title: name, onclick, className });
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

class GraphView {
  // `send(name, value)` tells the page of a pick, or of a wish to explain a node. Nodes are numbered as in the whole graph.
  constructor(parent, send = null) {
    this.send = send;
    this.state = { step: 0, colouring: null, showRemaining: false, selected: null };
    this.stage = element("div", { className: "stage", role: "img", ariaLabel: "A drawing of the graph" });
    this.status = element("div", { className: "status", role: "status" });
    this.card = element("div", { className: "card", hidden: true });
    this.note = element("div", { className: "note" });
    this.legend = element("div", { className: "legend" });
    this.timeline = element("div", { className: "timeline", role: "group", ariaLabel: "Timeline" });
    this.colourings = element("div", { className: "choices", role: "group", ariaLabel: "Colour the nodes by" });
    this.search = element("input", { type: "search" });
    this.search.onkeydown = ({ key }) => key === "Enter" && this.find(this.search.value);
    const tools = element(
      "div",
      { className: "tools" },
      button("Fit", "Fit the graph to the frame", () => this.fit()),
      button("PNG", "Save as a PNG picture", () => this.savePicture()),
      button("Full", "Full screen", () => (document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen())),
    );
    this.root = element(
      "div",
      { className: "graph-view", view: this },
      element("div", { className: "bar" }, this.timeline, this.colourings, this.search),
      element("div", { className: "frame" }, this.stage, this.status, this.card, this.note, tools),
      this.legend,
    );
    parent.append(this.root);

    this.listeners = new AbortController();
    const { signal } = this.listeners;
    document.addEventListener("keydown", (event) => this.onKey(event), { signal });
    window.addEventListener("gadcore-focus", ({ detail }) => this.focusEdge(...detail), { signal });
    this.resizes = new ResizeObserver(() => this.onResize());
    this.resizes.observe(this.stage);
  }

  destroy() {
    this.pause();
    cancelAnimationFrame(this.walking);
    this.listeners.abort();
    this.resizes.disconnect();
    this.network?.destroy();
    this.root.remove();
  }

  // Called again whenever the data or the theme changes. The same drawing keeps its zoom and its step.
  show(data) {
    const isFirst = !this.data, isNewDrawing = data.id !== this.data?.id;
    const isNewCentre = data.centre !== this.data?.centre, isNewWalk = data.walk?.id !== this.data?.walk?.id;
    this.data = data;
    this.painter = new GraphPainter(data, this.state);
    this.root.style.height = Number.isFinite(data.height ?? 560) ? `${data.height ?? 560}px` : data.height;
    this.root.classList.toggle("large", Boolean(data.large));
    const centre = data.nodeIds.indexOf(data.centre);
    if (isNewDrawing || isNewCentre) this.state.selected = centre < 0 ? null : { node: centre };
    const available = { score: data.steps?.length || data.heat, truth: data.truth, class: data.classes };
    this.available = Object.keys(COLOURINGS).filter((name) => available[name]);
    this.state.colouring = this.available.includes(this.chosen) ? this.chosen : (data.colouring ?? this.available[0] ?? null);
    this.state.showRemaining = this.wantsRemaining ?? (!data.steps && !data.picks);
    this.state.step = Math.min(isFirst && !data.autoplay ? 1 : this.state.step, data.steps?.length ?? 0);
    if (isNewDrawing) this.buildNetwork();
    this.buildControls();
    this.update();
    if (isFirst && data.autoplay) this.play();
    if (isNewWalk) this.animateWalk();
  }

  animateWalk() {
    cancelAnimationFrame(this.walking);
    const started = performance.now(), steps = this.data.walk?.path.length ?? 0;
    const pace = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : Math.min(WALK_MILLISECONDS, 5000 / steps);
    const frame = () => {
      this.state.walked = pace ? Math.min((performance.now() - started) / pace, steps) : steps;
      this.network.redraw();
      if (this.state.walked < steps) this.walking = requestAnimationFrame(frame);
    };
    frame();
  }

  buildNetwork() {
    this.network?.destroy();
    this.painter.prepare();
    const ctxRenderer = ({ ctx, id }) => ({
      drawNode: () => this.painter.paintNode(ctx, id),
      nodeDimensions: { width: this.data.unit, height: this.data.unit },
    });
    const nodes = this.data.nodes.map(({ id, x, y }) => ({ id, x, y }));
    const options = { ...this.data.options, autoResize: false, nodes: { shape: "custom", ctxRenderer } };
    this.network = new vis.Network(this.stage, { nodes, edges: [] }, options);
    this.network.on("beforeDrawing", (ctx) => this.painter.begin(ctx, this.network.getScale()));
    this.network.on("afterDrawing", (ctx) => {
      const { x: left, y: top } = this.network.DOMtoCanvas({ x: 0, y: 0 });
      const { x: right, y: bottom } = this.network.DOMtoCanvas({ x: this.stage.clientWidth, y: this.stage.clientHeight });
      this.painter.finish(ctx, { left, top, right, bottom });
      this.onDrawn?.();
    });
    this.network.on("click", ({ pointer }) => this.select(this.painter.itemAt(pointer.canvas)));
    for (const event of ["zoom", "dragEnd"]) this.network.on(event, () => (this.moved = true));
    this.stage.firstChild.removeAttribute("tabindex");
    this.fit();
  }

  buildControls() {
    const { steps, iterations } = this.data;
    this.colourings.replaceChildren(
      ...this.available.map((name) => button(COLOURINGS[name], `Colour by ${name}`, () => this.update({ colouring: (this.chosen = name) }))),
    );
    this.colourings.hidden = this.available.length < 2;
    this.search.hidden = Boolean(this.data.small);
    this.search.placeholder = this.data.picks ? "Pick by name" : "Find a node"; // a pick may be an edit
    this.search.ariaLabel = this.search.placeholder;
    this.timeline.hidden = !steps;
    if (!steps) return;
    this.playButton = button("", "", () => (this.timer ? this.pause() : this.play()), "play");
    this.stops = Array.from({ length: iterations + 1 }, (_, step) => {
      const stop = button(step ? `${step}` : "Original", step ? `Iteration ${step}` : "Original graph", () => this.stepTo(step));
      return Object.assign(stop, { disabled: step > steps.length });
    });
    this.timeline.replaceChildren(
      this.playButton,
      button("‹", "Step back", () => this.stepTo(this.state.step - 1)),
      element("div", { className: "choices" }, ...this.stops),
      button("›", "Step forward", () => this.stepTo(this.state.step + 1)),
    );
  }

  update(change = {}) {
    const style = getComputedStyle(this.root);
    const dark = style.color.match(/\d+/g).slice(0, 3).reduce((sum, part) => sum + Number(part), 0) > 384;
    Object.assign(this.state, change, { text: style.color, background: style.backgroundColor, font: style.fontFamily, dark });
    this.painter.prepare();
    [...this.colourings.children].forEach((choice, at) => (choice.ariaPressed = this.available[at] === this.state.colouring));
    this.stops?.forEach((stop, step) => (stop.ariaPressed = step === this.state.step));
    this.showPlayState();
    this.status.textContent = this.describeStep();
    this.note.textContent = this.data.note;
    this.showLegend();
    this.showCard();
    this.network.redraw();
    this.onUpdate?.();
  }

  describeStep() {
    if (!this.data.steps) return "";
    if (!this.state.step) return "The original graph";
    if (this.data.differences) return this.describeDifference();
    const { removed, right, edges } = this.data.steps[this.state.step - 1];
    const verdict = right === null ? "" : `, ${right.toLocaleString("en")} rightly`;
    const hidden = edges.length < removed ? ` (${edges.length.toLocaleString("en")} in view)` : "";
    return `Iteration ${this.state.step}: ${counted(removed, "edge")} removed${verdict}${hidden}`;
  }

  describeDifference() {
    const { removed, only, right } = this.data.differences[this.state.step - 1];
    return `${counted(removed, "edge")} gone, ${only.toLocaleString("en")} only here${right === null || !only ? "" : ` (${right.toLocaleString("en")} rightly)`}`;
  }

  showLegend() {
    const { colours, truth, classes, steps, interfering, heat } = this.data;
    const { colouring, showRemaining } = this.state;
    const entry = (key, text) => element("span", {}, key, text);
    const glyph = (shape, colour) => element("b", { textContent: GLYPHS[shape], style: `color: ${colour}`, ariaHidden: "true" });
    const line = (border) => element("i", { style: `border-top: ${border}` });
    const nodes = [], edges = [];
    if (colouring === "score") {
      const ramp = element("i", { className: "ramp", style: `background: linear-gradient(to right, ${this.painter.heatColours})` });
      nodes.push(element("span", {}, `${heat?.name ?? "node score"}: low`, ramp, "high"));
    }
    const groups = { truth, class: classes }[colouring];
    groups?.names.forEach((name, at) => nodes.push(entry(glyph(groups.shapes?.[at] ?? "circle", groups.colours[at]), name)));
    if (colouring === "score" || (colouring === "class" && this.data.small)) {
      truth?.names.forEach((name, kind) => (kind || !groups) && nodes.push(entry(glyph(truth.shapes[kind], colours.normal), name)));
    }
    if (steps) {
      const [bold, faint] = this.data.differences ? ["only here,", "removed by both"] : ["removed", "removed earlier"];
      edges.push(entry(line(`3px solid ${colours.right}`), interfering ? `${bold} rightly` : this.data.differences ? "only here" : "removed now"));
      if (interfering) edges.push(entry(line(`3px dashed ${colours.wrong}`), `${bold} wrongly`));
      edges.push(entry(line(`1px solid ${colours.right}88`), faint));
    }
    for (const { name, colour, dash } of this.data.marks ?? []) edges.push(entry(line(`3px ${dash ? "dashed" : "solid"} ${colour}`), name));
    if (interfering) {
      this.toggle ??= element("input", { type: "checkbox", onchange: () => this.update({ showRemaining: (this.wantsRemaining = this.toggle.checked) }) });
      this.toggle.checked = showRemaining;
      this.toggleLabel ??= element("label", {}, this.toggle, line(`2px solid ${colours.remaining}`), steps ? "interfering, still there" : "interfering edges");
      edges.push(this.toggleLabel);
    }
    const focused = this.toggle?.matches(":focus");
    this.legend.replaceChildren(element("div", {}, ...edges), element("div", {}, ...nodes));
    if (focused) this.toggle.focus();
  }

  showCard() {
    const { selected } = this.state;
    this.card.hidden = !selected || Boolean(this.data.picks && selected.edge === undefined);
    if (this.card.hidden) return;
    const [title, ...facts] = selected.edge === undefined ? this.nodeFacts(selected.node) : this.edgeFacts(selected.edge);
    this.card.replaceChildren(
      button("×", "Close the details", () => this.select(null), "close"),
      element("strong", { textContent: title }),
      ...facts.filter(Boolean).map((fact) => element("div", { textContent: fact })),
      ...this.explainButtons(selected),
    );
  }

  explainButtons({ node, edge }) {
    const { nodes, edges, nodeIds, explains } = this.data;
    const ends = edge === undefined ? [node] : [edges[edge].from, edges[edge].to];
    return (explains ? ends : []).map((end) => {
      const name = `Explain ${nodes[end].label}`;
      return button(ends.length > 1 ? name : "Explain", name, () => this.send("explain", nodeIds[end]), "explain");
    });
  }

  nodeFacts(node) {
    const { nodes, edges, degree, truth, classes, steps, heat } = this.data;
    const { scored, removedAt } = this.painter;
    const lost = edges.filter(({ from, to }, at) => (from === node || to === node) && removedAt[at] && removedAt[at] <= this.state.step);
    return [
      nodes[node].label,
      classes?.names[classes.values[node]],
      truth && `Truth: ${truth.names[truth.values[node]]}`,
      counted(degree[node], "edge") + (steps ? `, ${lost.length} removed so far` : ""),
      scored && `${heat ? heat.name : `Score in iteration ${Math.max(this.state.step, 1)}`}: ${scored.scores[node]}`,
    ];
  }

  edgeFacts(edge) {
    const { nodes, edges, interfering, steps } = this.data;
    const { from, to } = edges[edge];
    const at = this.painter.removedAt[edge], step = at ? steps[at - 1] : this.painter.scored;
    const place = at && step.edges.indexOf(edge);
    return [
      `${nodes[from].label} – ${nodes[to].label}`,
      interfering && (interfering[edge] ? "Truth: interfering" : "Truth: a sound edge"),
      steps && (at ? `Removed in iteration ${at}, ranked ${step.edgeRanks[place]} of ${step.removed}` : "Not removed"),
      steps && step && `Its ends score ${step.scores[from]} and ${step.scores[to]}`,
      at && `Edge score ${step.edgeScores[place]}; the cut was ${step.cut}`,
    ];
  }

  // Where the page takes picks, it decides what is selected.
  select(selected) {
    const { picks, nodeIds, edges } = this.data;
    if (picks && selected?.node !== undefined) return this.send("picked", [nodeIds[selected.node]]);
    if (picks === "edges too" && selected) return this.send("picked", [nodeIds[edges[selected.edge].from], nodeIds[edges[selected.edge].to]]);
    if (!picks) this.update({ selected });
  }

  find(query) {
    const wanted = query.trim().toLowerCase();
    if (!wanted) return;
    const names = this.data.nodes.map(({ label }) => label.toLowerCase());
    const node = names.includes(wanted) ? names.indexOf(wanted) : names.findIndex((name) => name.includes(wanted));
    if (node < 0) return void (this.status.textContent = `No node named “${query}” is in this view`);
    this.select({ node });
    if (!this.data.picks) this.frame([this.data.nodes[node]], 10);
  }

  // The ends are numbered as in the whole graph.
  focusEdge(first, second) {
    const { nodes, edges, nodeIds } = this.data;
    const edge = edges.findIndex(({ from, to }) => nodeIds[from] === first && nodeIds[to] === second);
    if (edge < 0) return void (this.status.textContent = "That edge is outside this view");
    this.pause();
    this.update({ selected: { edge }, step: this.painter.removedAt[edge] || this.state.step });
    this.frame([nodes[edges[edge].from], nodes[edges[edge].to]], 6);
  }

  frame(nodes, margin) {
    const span = (axis) => nodes.reduce(([low, high], node) => [Math.min(low, node[axis]), Math.max(high, node[axis])], [Infinity, -Infinity]);
    const [left, right] = span("x"), [top, bottom] = span("y"), room = 2 * margin * this.data.unit;
    const header = this.data.steps ? 26 : 0; // the status line lies over the top of the frame
    const { clientWidth: width, clientHeight: full } = this.stage;
    const footer = this.data.picks && this.data.note ? 36 : 0, height = full - footer; // for the lowest labels
    const scale = Math.min((width - 16) / (right - left + room), (height - 16 - header) / (bottom - top + room), 5.5);
    if (scale > 0) this.network.moveTo({ position: { x: (left + right) / 2, y: (top + bottom + (footer - header) / scale) / 2 }, scale });
    this.moved = true;
  }

  fit() {
    this.frame(this.data.nodes, 0.7);
    this.moved = false;
  }

  onResize() {
    if (!this.network || !this.stage.clientWidth) return;
    this.network.setSize("100%", "100%");
    if (!this.moved) this.fit();
    this.network.redraw();
  }

  stepTo(step) {
    this.pause();
    this.update({ step: Math.min(Math.max(step, 0), this.data.steps.length) });
  }

  play() {
    this.timer = setInterval(() => {
      const { step } = this.state;
      if (step < this.data.steps.length) this.update({ step: step + 1 });
      if (this.state.step >= this.data.iterations) this.pause(); // else it waits for training to catch up
    }, PLAY_MILLISECONDS);
    this.update(this.state.step >= this.data.iterations ? { step: 0 } : {});
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    this.showPlayState();
  }

  showPlayState() {
    const name = this.timer ? "Pause" : "Play";
    if (this.playButton) Object.assign(this.playButton, { textContent: name, ariaLabel: name });
  }

  onKey(event) {
    const target = event.composedPath()[0];
    const taken = target.closest?.("input:not([type=checkbox]), textarea, select, canvas, [role=slider], [role=tab], [role=radio]");
    const move = { ArrowLeft: -1, ArrowRight: 1, PageUp: -1, PageDown: 1 }[event.key];
    if (!move || !this.data.steps || this.data.noKeys || taken || event.altKey || event.metaKey || !this.stage.clientWidth) return;
    event.preventDefault();
    this.stepTo(this.state.step + move);
  }

  savePicture() {
    const drawn = this.stage.querySelector("canvas");
    const picture = element("canvas", { width: drawn.width, height: drawn.height });
    const ctx = Object.assign(picture.getContext("2d"), { fillStyle: this.state.background });
    ctx.fillRect(0, 0, drawn.width, drawn.height);
    ctx.drawImage(drawn, 0, 0);
    element("a", { href: picture.toDataURL(), download: "graph.png" }).click();
  }
}
