// Place a small graph by springs and repulsion. The same graph always gets the same picture.

const ROUNDS = 260;
const SPRING = 120;
const PUSH = 9000;
const ROW = 46;

/** Move nodes ({x, y, width, pinned}) so that joined ones are near and no two labels overlap, to suit a width-to-height ratio. */
export function arrange(nodes, edges, aspect) {
  const spring = aspect > 1.4 ? SPRING * 1.5 : SPRING;
  const [inward, downward] = aspect > 1.4 ? [0.003, 0.04] : [0.03, 0.02];
  for (let round = 0; round < ROUNDS; round++) {
    const heat = Math.max(1 - round / (ROUNDS * 0.85), 0);
    for (const node of nodes) Object.assign(node, { dx: -node.x * inward * heat, dy: -node.y * downward * heat });
    nodes.forEach((one, index) => nodes.slice(index + 1).forEach((other) => repel(one, other, heat * (spring / SPRING) ** 3)));
    for (const { from, to } of edges) {
      const [x, y] = [to.x - from.x, to.y - from.y];
      const distance = Math.hypot(x, y) || 1;
      const pull = ((distance - spring) / distance) * (from.pinned || to.pinned ? 0.1 : 0.025) * heat;
      shove(from, to, -x * pull, -y * pull);
    }
    for (const node of nodes.filter((each) => !each.pinned)) {
      const brake = Math.min(1, 14 / (Math.hypot(node.dx, node.dy) || 1));
      node.x += node.dx * brake;
      node.y += node.dy * brake;
    }
  }
}

function repel(one, other, heat) {
  const [x, y] = [other.x - one.x || 0.1, other.y - one.y || 0.1];
  const force = (PUSH * heat) / Math.max(Math.hypot(x, y), 20) ** 3;
  shove(one, other, x * force, y * force);
  const [across, down] = [(one.width + other.width) / 2 + 8 - Math.abs(x), ROW - Math.abs(y)];
  if (across <= 0 || down <= 0) return;
  if (across < down) shove(one, other, (Math.sign(x) * across) / 3, 0);
  else shove(one, other, 0, (Math.sign(y) * down) / 3);
}

function shove(one, other, x, y) {
  one.dx -= x;
  one.dy -= y;
  other.dx += x;
  other.dy += y;
}
