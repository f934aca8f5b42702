// Draws the nodes and edges that the page holds. Cytoscape paints labels on a canvas, so they stay text.
"use strict";

// Pushes apart the nodes whose labels would overlap, within the frame.
function spread(spots, width, height) {
  for (const one of spots) {
    for (const other of spots) {
      const [x, y] = [one.x - other.x, one.y - other.y];
      const apart = Math.hypot(x / 125, y / 80);
      if (apart === 0 || apart >= 1) continue;
      one.x = Math.min(Math.max(one.x + (x * (1 - apart)) / apart / 2, 0), width);
      one.y = Math.min(Math.max(one.y + (y * (1 - apart)) / apart / 2, 0), height);
    }
  }
}

(() => {
  const container = document.getElementById("drawing");
  if (!container) return;
  const { nodes, edges, centre } = JSON.parse(document.getElementById("drawn").textContent);
  const ink = getComputedStyle(document.body).color;
  const paper = getComputedStyle(container.parentElement).backgroundColor;
  const tones = { Person: "#d9822b", Organization: "#8a63d2", Location: "#2a9d6f", Miscellaneous: "#3d86d9" };
  const share = (items) => {
    const most = Math.max(2, ...items.map((item) => item.posts ?? 1));
    return (element) => Math.sqrt((element.data("posts") ?? 1) / most);
  };
  const [weight, strength] = [share(nodes), share(edges)];
  const size = (node) => 12 + 26 * weight(node);

  const graph = cytoscape({
    container,
    elements: [...nodes, ...edges].map((data) => ({ data })),
    minZoom: 0.2,
    maxZoom: 1.6,
    style: [
      {
        selector: "node",
        style: {
          label: (node) => node.data("name").slice(0, 60),
          width: size,
          height: size,
          "background-color": (node) => tones[node.data("kind")] ?? "#8b8f97",
          "border-width": (node) => (node.id() === centre ? 3 : 0),
          "border-color": ink,
          color: ink,
          "font-size": 13,
          "text-valign": "bottom",
          "text-margin-y": 3,
          "text-wrap": "wrap",
          "text-max-width": 110,
          "text-outline-color": paper,
          "text-outline-width": 2,
        },
      },
      { selector: "edge", style: { width: (edge) => 1 + 4 * strength(edge), "line-color": "#8b8f97", opacity: 0.4 } },
      { selector: ".faded", style: { opacity: 0.12 } },
      {
        selector: "edge.near",
        style: {
          opacity: 1,
          label: (edge) => edge.data("label") ?? edge.data("posts"),
          color: ink,
          "font-size": 12,
          "text-outline-color": paper,
          "text-outline-width": 3,
        },
      },
    ],
  });
  // A fixed start makes the same graph look the same each time.
  graph.layout({ name: "circle", animate: false }).run();
  graph.layout({ name: "cose", animate: false, idealEdgeLength: () => 90, nodeRepulsion: () => 400_000, gravity: 4 }).run();
  // Stretched to the frame, and not zoomed out, so that the labels stay legible.
  if (nodes.length > 8) {
    const box = graph.nodes().boundingBox({ includeLabels: false });
    const room = Math.max(1, Math.sqrt((nodes.length * 13_000) / (graph.width() * graph.height())));
    const [width, height] = [(graph.width() - 110) * room, (graph.height() - 70) * room];
    const spots = graph.nodes().map((node) => ({
      x: ((node.position("x") - box.x1) / box.w) * width,
      y: ((node.position("y") - box.y1) / box.h) * height,
    }));
    for (let round = 0; round < 80; round++) spread(spots, width, height);
    graph.nodes().positions((_, at) => spots[at]);
    graph.fit(12);
  }

  const rows = [...document.querySelectorAll("[data-node]")];
  const rowOf = (node) => rows.find((row) => row.dataset.node === node.id());
  graph.on("tap", ({ target }) => {
    graph.elements().removeClass("faded near");
    rows.forEach((row) => row.classList.remove("picked"));
    if (!target.isNode?.()) return;
    graph.elements().not(target.closedNeighborhood().addClass("near")).addClass("faded");
    rowOf(target)?.classList.add("picked");
  });
  if (container.dataset.shared) {
    graph.on("tap", "edge", ({ target }) => {
      const address = new URL(container.dataset.shared, location.href);
      address.searchParams.set("one", target.source().id());
      address.searchParams.set("other", target.target().id());
      location.assign(address);
    });
    graph.on("mouseover mouseout", "edge", ({ type, target }) => {
      target.toggleClass("near", type === "mouseover");
      container.style.cursor = type === "mouseover" ? "pointer" : "";
    });
  }
  graph.on("dbltap", "node", ({ target }) => rowOf(target)?.querySelector("[data-centre]").click());
  container.graph = graph;
})();
