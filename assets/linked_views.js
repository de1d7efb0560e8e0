// Two graph views of one drawing, with one timeline and one camera.

class LinkedViews {
  constructor(parent, send) {
    this.titles = [0, 1].map(() => element("strong"));
    const sides = this.titles.map((title) => element("div", {}, title));
    this.views = sides.map((side) => new GraphView(side, send));
    const [leader, follower] = this.views;
    follower.root.querySelector(".bar").hidden = follower.legend.hidden = true;
    const bar = leader.root.querySelector(".bar");
    this.root = element("div", { className: "graph-view linked", view: this }, bar, element("div", { className: "sides" }, ...sides), leader.legend);
    parent.append(this.root);
    for (const [from, to] of [[leader, follower], [follower, leader]]) {
      from.onUpdate = () => this.pass(() => {
        const { step, colouring, showRemaining, selected } = from.state;
        to.update({ step, colouring, showRemaining, selected });
      });
      from.onDrawn = () => this.pass(() => {
        to.moved = from.moved;
        to.network.moveTo({ position: from.network.getViewPosition(), scale: from.network.getScale() });
        to.network.redraw();
      });
    }
  }

  // What one view passes to the other must not come back.
  pass(change) {
    if (this.passing) return;
    this.passing = true;
    change();
    this.passing = false;
  }

  show({ sides, height, large, ...shared }) {
    this.root.style.height = Number.isFinite(height) ? `${height}px` : height;
    this.root.classList.toggle("large", Boolean(large));
    this.pass(() =>
      sides.forEach((side, at) => {
        this.titles[at].textContent = side.title;
        this.views[at].show({ ...shared, ...side, large, height: "100%", noKeys: at > 0, autoplay: shared.autoplay && at === 0 });
      }),
    );
    this.views[0].update();
  }

  destroy() {
    this.views.forEach((view) => view.destroy());
    this.root.remove();
  }
}
