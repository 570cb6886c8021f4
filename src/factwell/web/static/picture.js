// An entity's neighbourhood: point to see how names are joined, click to bring in more, drag to rearrange.

import { api, entityUrl, iconUrl, svg, toast } from "./common.js";
import { arrange } from "./layout.js";

const [FIRST, FURTHER, MOST] = [12, 6, 120];
const LONGEST_LABEL = 22;

export async function attachPicture(panel) {
  const [canvas, caption] = [panel.querySelector(":scope > svg"), panel.querySelector(":scope > p")];
  const [lines, dots] = [svg("g"), svg("g")];
  const [nodes, edges] = [new Map(), new Map()];
  const opener = panel.querySelector("[data-open]");
  let resting = "";
  canvas.append(lines, dots);

  async function grow(id, limit) {
    const query = new URLSearchParams([["limit", limit], ...[...nodes.keys()].map((each) => ["shown", each])]);
    const found = await api(`${entityUrl(id)}/neighbourhood?${query}`);
    const origin = nodes.get(id) ?? { x: 0, y: 0 };
    found.nodes.forEach((entity, index) => {
      const angle = (2 * Math.PI * index) / (found.nodes.length - 1 || 1);
      const reach = index ? 110 : 0;
      if (!nodes.has(entity.id)) addNode(entity, origin.x + reach * Math.cos(angle), origin.y + reach * Math.sin(angle));
    });
    found.edges.filter((fact) => nodes.has(fact.subject) && nodes.has(fact.object)).forEach(addFact);
    const node = nodes.get(found.nodes[0].id);
    const shown = [...edges.values()].filter((edge) => edge.from === node || edge.to === node).length;
    const amount = `${shown} of ${found.neighbours.toLocaleString("en")} ${found.neighbours === 1 ? "neighbour" : "neighbours"}`;
    resting = `${node.centre ? "" : `${node.name}: `}${amount}. Click a name to bring in more, or a line to see its quotes.`;
    Object.assign(opener, { href: entityUrl(node.id), textContent: `Open ${node.name}`, hidden: node.centre });
    panel.hidden = nodes.size < 2;
    light();
    layOut();
  }

  function layOut() {
    arrange([...nodes.values()], [...edges.values()], canvas.clientWidth / canvas.clientHeight);
    draw();
    fit();
  }

  function addNode(entity, x, y) {
    const letters = [...entity.name];
    const label = letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("").trim()}…` : entity.name;
    const centre = !nodes.size;
    const radius = centre ? 16 : 12;
    const shape = svg(
      "g",
      { class: `node ${entity.type}${centre ? " centre" : ""}`, tabindex: 0, role: "button", "aria-label": entity.name },
      svg("circle", { r: radius }),
      svg("use", { href: iconUrl(entity.type), x: -radius * 0.62, y: -radius * 0.62, width: radius * 1.24, height: radius * 1.24 }),
      svg("text", { y: radius + 13 }, label),
    );
    const node = { ...entity, x, y, centre, pinned: centre, shape, width: Math.max(label.length * 6.3, 30) };
    const open = () => nodes.size < MOST && grow(node.id, FURTHER).catch((error) => toast(error.message));
    shape.onpointerenter = () => light(node);
    shape.onpointerleave = () => light();
    shape.addEventListener("focus", () => light(node));
    shape.addEventListener("blur", () => light());
    shape.onkeydown = (event) => event.key === "Enter" && open();
    shape.onpointerdown = (event) => drag(event, node, open);
    nodes.set(node.id, node);
    dots.append(shape);
  }

  function addFact(fact) {
    const key = [fact.subject, fact.object].sort().join(" ");
    if (!edges.has(key)) {
      const shape = svg("a", { class: "edge", href: `/facts/${fact.fact}`, tabindex: -1, "aria-hidden": true }, svg("path"), svg("path"), svg("text"));
      edges.set(key, { from: nodes.get(fact.subject), to: nodes.get(fact.object), facts: new Map(), shape });
      shape.onpointerenter = () => light(edges.get(key));
      shape.onpointerleave = () => light();
      lines.append(shape);
    }
    const edge = edges.get(key);
    edge.facts.set(fact.fact, fact);
    edge.shape.lastChild.textContent = [...edge.facts.values()][0].relation.replaceAll("_", " ");
  }

  /** Bring out a node or an edge with what touches it, and spell out its facts. */
  function light(thing) {
    const lit = [...edges.values()].filter((edge) => [edge, edge.from, edge.to].includes(thing));
    for (const { shape } of [...nodes.values(), ...edges.values()]) shape.classList.remove("lit", "named");
    for (const edge of lit) for (const { shape } of [edge, edge.from, edge.to]) shape.classList.add("lit");
    if (lit.length <= FIRST + FURTHER) for (const edge of lit) edge.shape.classList.add("named");
    const told = lit.length === 1 ? lit[0] : lit.find((edge) => !thing.centre && (edge.from.centre || edge.to.centre));
    const sentence = (fact) => `${nodes.get(fact.subject).name} ${fact.wording} ${nodes.get(fact.object).name}. `;
    caption.textContent = told ? [...told.facts.values()].slice(0, 2).map(sentence).join("") : resting;
  }

  function draw() {
    for (const { shape, x, y } of nodes.values()) shape.setAttribute("transform", `translate(${x} ${y})`);
    for (const { shape, from, to } of edges.values()) {
      for (const path of shape.querySelectorAll("path")) path.setAttribute("d", `M${from.x} ${from.y}L${to.x} ${to.y}`);
      shape.lastChild.setAttribute("x", (from.x + to.x) / 2);
      shape.lastChild.setAttribute("y", (from.y + to.y) / 2 + 3);
    }
  }

  /** Show everything, but never so large that a few names look like a poster. */
  function fit() {
    const all = [...nodes.values()];
    const [left, right] = [Math.min(...all.map((n) => n.x - n.width / 2)), Math.max(...all.map((n) => n.x + n.width / 2))];
    const [top, bottom] = [Math.min(...all.map((n) => n.y)) - 20, Math.max(...all.map((n) => n.y)) + 34];
    const zoom = panel.classList.contains("enlarged") ? 1.3 : 1.05;
    const width = Math.max(right - left + 12, canvas.clientWidth / zoom);
    const height = Math.max(bottom - top, canvas.clientHeight / zoom);
    canvas.setAttribute("viewBox", `${(left + right - width) / 2} ${(top + bottom - height) / 2} ${width} ${height}`);
  }

  function drag(down, node, onClick) {
    let moved = false;
    node.shape.setPointerCapture(down.pointerId);
    node.shape.onpointermove = (event) => {
      moved ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > 4;
      if (!moved) return;
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(canvas.getScreenCTM().inverse());
      Object.assign(node, { x, y, pinned: true });
      draw();
    };
    node.shape.onpointerup = node.shape.onpointercancel = (event) => {
      node.shape.onpointermove = node.shape.onpointerup = node.shape.onpointercancel = null;
      if (moved) fit();
      else if (event.type === "pointerup" && !event.button) onClick();
    };
  }

  const button = panel.querySelector("[data-enlarge]");
  button.onclick = () => {
    button.setAttribute("aria-pressed", panel.classList.toggle("enlarged"));
    layOut();
  };
  panel.onkeydown = (event) => event.key === "Escape" && panel.classList.contains("enlarged") && button.click();
  await grow(panel.dataset.picture, FIRST).catch((error) => toast(error.message));
}
