// Paints one frame of the graph view on vis-network's canvas.
// Sizes are in screen pixels: vis-network's own would shrink to hairlines when the view is zoomed out.

const MOST_LABELS = 60;

function mixColours(from, to, share) {
  const channel = (hex, at) => parseInt(hex.slice(at, at + 2), 16);
  return `rgb(${[1, 3, 5].map((at) => Math.round(channel(from, at) + share * (channel(to, at) - channel(from, at))))})`;
}

function traceShape(ctx, shape, x, y, radius) {
  ctx.beginPath();
  if (shape === "circle") return ctx.arc(x, y, radius, 0, 2 * Math.PI);
  const corners = shape === "diamond" ? 4 : 3;
  for (let corner = 0; corner < corners; corner++) {
    const angle = (2 * Math.PI * corner) / corners;
    ctx.lineTo(x + 1.45 * radius * Math.sin(angle), y - 1.45 * radius * Math.cos(angle));
  }
  ctx.closePath();
}

class GraphPainter {
  constructor(data, state) {
    this.data = data;
    this.state = state;
    this.highlighted = [];
    this.removedAt = new Int32Array(data.edges.length); // 0 for an edge that stays
    (data.steps ?? []).forEach((step, index) => step.edges.forEach((edge) => (this.removedAt[edge] = index + 1)));
  }

  // The iteration whose scores colour the nodes. The original graph shows the first: it was scored on that graph.
  get scored() {
    return this.data.steps?.[Math.max(this.state.step - 1, 0)] ?? this.data.heat;
  }

  get heatColours() {
    return [this.state.dark ? "#556178" : "#C9D0DA", this.state.dark ? "#B79CFF" : "#6D28D9"];
  }

  // Work out each node's look once per change of state, not once per frame.
  prepare() {
    const { nodes, truth, classes, colours } = this.data;
    const { colouring } = this.state;
    const scored = colouring === "score" && this.scored;
    const groups = { truth, class: classes }[colouring];
    this.looks = nodes.map((_, node) => {
      const kind = colouring === "class" && !this.data.small ? 0 : (truth?.values[node] ?? 0);
      const shape = kind ? truth.shapes[kind] : "circle";
      if (scored) {
        const [low, high] = scored.scoreRange;
        const heat = Math.min(Math.max((scored.scores[node] - low) / (high - low || 1), 0), 1);
        return { shape, colour: mixColours(...this.heatColours, heat ** 1.5), size: 0.9 + 0.45 * heat ** 2 };
      }
      return { shape, colour: groups ? groups.colours[groups.values[node]] : colours.normal, size: kind && !this.data.small ? 1.35 : 1 };
    });
  }

  begin(ctx, scale) {
    this.pixel = (this.data.large ? 1.3 : 1) / scale;
    this.radius = Math.min(Math.max((this.data.small ? 0.44 : 0.36) * this.data.unit / this.pixel, 1.7), this.data.small ? 12 : 10) * this.pixel;
    const { step, showRemaining } = this.state;
    const { edges, interfering, colours } = this.data;
    const present = [], remaining = [], earlier = [];
    edges.forEach((_, edge) => {
      const at = this.removedAt[edge];
      if (at === 0 || at > step) (showRemaining && interfering?.[edge] ? remaining : present).push(edge);
      else if (at < step || this.data.differences) earlier.push(edge);
    });
    const faint = Math.min(Math.max(14 / Math.sqrt(edges.length), 0.1) * (1 + scale), edges.length > 2000 ? 0.3 : 0.6);
    this.strokeEdges(ctx, present, { colour: colours.normal, width: edges.length < 300 ? 1.6 : 1, opacity: faint });
    this.strokeEdges(ctx, remaining, { colour: colours.remaining, width: 1, opacity: remaining.length > 300 ? 0.5 : 0.8 });
    this.strokeRemovals(ctx, earlier, 1, earlier.length > 100 ? 0.2 : 0.35);
  }

  paintNode(ctx, node, outline = null) {
    const { x, y } = this.data.nodes[node];
    const { shape, colour, size } = this.looks[node];
    traceShape(ctx, shape, x, y, Math.max(this.radius * size, outline ? 3 * this.pixel : 0));
    ctx.fillStyle = colour;
    ctx.fill();
    if (!outline) return;
    ctx.strokeStyle = outline;
    ctx.lineWidth = 1.2 * this.pixel;
    ctx.stroke();
  }

  finish(ctx, box) {
    const { step, selected, background, text } = this.state;
    const { edges, nodes, steps, truth } = this.data;
    if (this.state.colouring === "truth") truth.values.forEach((kind, node) => kind && this.paintNode(ctx, node, background));
    this.highlighted = step ? (this.data.differences ?? steps)[step - 1].edges : [];
    const width = this.highlighted.length > 150 ? 1.5 : this.highlighted.length > 30 ? 2 : 3;
    this.strokeEdges(ctx, this.highlighted, { colour: background, width: width + 2, opacity: 0.6 });
    this.strokeRemovals(ctx, this.highlighted, width, 1);
    for (const edge of this.highlighted) for (const end of [edges[edge].from, edges[edge].to]) this.paintNode(ctx, end, text);

    const ringed = selected ? this.paintSelection(ctx, selected) : [];
    ringed.push(...this.paintMarks(ctx), ...this.paintWalk(ctx));
    const inView = nodes.filter(({ x, y }) => x > box.left && x < box.right && y > box.top && y < box.bottom);
    const roomy = inView.length <= MOST_LABELS && this.data.unit / this.pixel > (this.data.small ? 18 : 40);
    this.labelled = [];
    for (const node of new Set([...ringed, ...(roomy ? inView.map(({ id }) => id) : [])])) this.paintLabel(ctx, node);
  }

  // Lines between any two nodes, over the drawing. Their ends are returned, to be labelled.
  paintMarks(ctx) {
    const marks = this.data.marks ?? [];
    for (const { pairs, colour, dash } of marks) {
      this.strokePairs(ctx, pairs, { colour: this.state.background, width: 5, opacity: 1 });
      this.strokePairs(ctx, pairs, { colour, width: 3.5, opacity: 1, dash: dash ? [5, 5] : [] });
    }
    const ends = marks.flatMap(({ pairs }) => pairs.flat());
    for (const end of ends) this.paintNode(ctx, end, this.state.text);
    return ends;
  }

  paintWalk(ctx) {
    const { walk, nodes, colours } = this.data;
    if (!walk?.path.length) return [];
    const walked = Math.min(this.state.walked ?? 0, walk.path.length), done = walk.path.slice(0, Math.floor(walked));
    const step = Math.min(done.length, walk.path.length - 1), share = Math.min((walked - step) * 1.4, 1); // it rests at each node
    const [from, to] = walk.path[step].map((node) => nodes[node]);
    this.strokePairs(ctx, done, { colour: colours.score, width: 4, opacity: 1 });
    for (const node of done.flat()) this.paintNode(ctx, node, this.state.text);
    traceShape(ctx, "circle", from.x + share * (to.x - from.x), from.y + share * (to.y - from.y), this.radius + 5 * this.pixel);
    Object.assign(ctx, { strokeStyle: colours.score, lineWidth: 4 * this.pixel });
    ctx.stroke();
    return done.flat();
  }

  paintSelection(ctx, { node, edge }) {
    const { edges, nodes } = this.data;
    const own = edge === undefined ? [...edges.keys()].filter((e) => edges[e].from === node || edges[e].to === node) : [edge];
    const present = own.filter((e) => edge !== undefined || !this.removedAt[e] || this.removedAt[e] > this.state.step);
    this.strokeEdges(ctx, present, { colour: this.state.text, width: edge === undefined ? 1.5 : 8, opacity: edge === undefined ? 0.8 : 0.25 });
    for (const e of present) for (const end of [edges[e].from, edges[e].to]) this.paintNode(ctx, end);
    const ringed = edge === undefined ? [node] : [edges[edge].from, edges[edge].to];
    for (const end of ringed) {
      this.paintNode(ctx, end, this.state.text);
      traceShape(ctx, "circle", nodes[end].x, nodes[end].y, this.radius * 1.6 + 5 * this.pixel);
      ctx.lineWidth = 2 * this.pixel;
      ctx.stroke();
    }
    return ringed;
  }

  paintLabel(ctx, node) {
    const { x, y, label } = this.data.nodes[node];
    const shown = label.length > 28 ? `${label.slice(0, 27)}…` : label;
    const inside = this.data.small && label.length <= 2 && this.radius > 7.9 * this.pixel; // an atom's symbol, or a number
    const half = 3.4 * shown.length * this.pixel;
    const covers = (other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 15 * this.pixel;
    if (!inside && this.labelled.some(covers)) return;
    if (!inside) this.labelled.push({ x, y, half });
    ctx.save();
    ctx.translate(x, inside ? y - 12 * this.pixel : y + this.radius * 1.6);
    ctx.scale(this.pixel, this.pixel);
    Object.assign(ctx, { font: `13px ${this.state.font}`, textAlign: "center", textBaseline: "top", lineJoin: "round" });
    if (inside) {
      ctx.fillStyle = this.looks[node].colour; // read back as #rrggbb
      ctx.fillStyle = parseInt(ctx.fillStyle.slice(3, 5), 16) > 125 ? "#111" : "#fff";
    } else {
      Object.assign(ctx, { lineWidth: 4, strokeStyle: this.state.background, fillStyle: this.state.text });
      ctx.strokeText(shown, 0, 6);
    }
    ctx.fillText(shown, 0, 6);
    ctx.restore();
  }

  strokeRemovals(ctx, removed, width, opacity) {
    const { interfering, colours } = this.data;
    const wrong = (edge) => interfering !== null && !interfering[edge];
    this.strokeEdges(ctx, removed.filter((edge) => !wrong(edge)), { colour: colours.right, width, opacity });
    this.strokeEdges(ctx, removed.filter(wrong), { colour: colours.wrong, width, opacity, dash: [6, 4] });
  }

  strokeEdges(ctx, chosen, look) {
    const { edges } = this.data;
    this.strokePairs(ctx, chosen.map((edge) => [edges[edge].from, edges[edge].to]), look);
  }

  strokePairs(ctx, pairs, { colour, width, opacity, dash = [] }) {
    const { nodes } = this.data;
    ctx.save();
    Object.assign(ctx, { strokeStyle: colour, globalAlpha: opacity, lineWidth: 0.999 * width * this.pixel });
    ctx.setLineDash(dash.map((length) => length * this.pixel));
    for (const [first, second] of pairs) {
      const from = nodes[first], to = nodes[second];
      ctx.beginPath(); // one long path with many crossings is far slower to fill
      ctx.moveTo(from.x, from.y);
      ctx.lineTo(to.x, to.y);
      ctx.stroke();
    }
    ctx.restore();
  }

  // The node, or else the edge, under a point. Removed edges win over the others, as they are what people aim at.
  itemAt({ x, y }) {
    const { nodes, edges } = this.data;
    const nearest = (items, distance, reach) => {
      let best;
      items.forEach((item, index) => {
        const gap = distance(item, index);
        if (gap < reach) [best, reach] = [index, gap];
      });
      return best;
    };
    const toEdge = (edge) => {
      const a = nodes[edge.from], b = nodes[edge.to], dx = b.x - a.x, dy = b.y - a.y;
      const along = Math.min(Math.max(((x - a.x) * dx + (y - a.y) * dy) / (dx * dx + dy * dy), 0), 1);
      return Math.hypot(a.x + along * dx - x, a.y + along * dy - y);
    };
    const node = nearest(nodes, (other) => Math.hypot(other.x - x, other.y - y), this.radius + 3 * this.pixel);
    if (node !== undefined) return { node };
    const highlighted = new Set(this.highlighted);
    const edge =
      nearest(edges, (other, index) => (highlighted.has(index) ? toEdge(other) : Infinity), 6 * this.pixel) ??
      nearest(edges, toEdge, 3 * this.pixel);
    return edge === undefined ? null : { edge };
  }
}
