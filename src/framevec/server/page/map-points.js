// The points of a map, and questions about where they lie.

export class Points {
  constructor({ examples, x, y, texts, intents, slots, sources }) {
    Object.assign(this, { examples, texts, intents, slots, sources, count: texts.length });
    [this.x, this.y] = [Float32Array.from(x), Float32Array.from(y)];
    const rows = Map.groupBy(texts.keys(), (row) => intents[row]);
    const group = ([intent, members]) => {
      const logs = members.filter((row) => this.isLog(row)).length;
      return { intent, rows: members, logs, centre: this.#centre(members) };
    };
    /** Each intent with its rows, and how many of those are log lines. The largest comes first. */
    this.groups = [...rows].map(group).sort((one, other) => other.rows.length - one.rows.length);
    this.names = [...rows.keys()].filter((intent) => intent !== null);
  }

  isLog(row) {
    return row >= this.examples;
  }

  /** What a point is known by in another drawing. */
  keyOf(row) {
    return `${this.isLog(row)} ${this.texts[row]}`;
  }

  /** The row nearest to a place, or null if none is within reach. */
  nearest({ x, y }, reach, rows = this.texts.keys()) {
    let [best, least] = [null, reach ** 2];
    for (const row of rows) {
      const distance = (this.x[row] - x) ** 2 + (this.y[row] - y) ** 2;
      if (distance < least) [best, least] = [row, distance];
    }
    return best;
  }

  within(polygon) {
    return [...this.texts.keys()].filter((row) => encloses(polygon, this.x[row], this.y[row]));
  }

  placeOf(row) {
    return { x: this.x[row], y: this.y[row] };
  }

  /** An example's place, since the middle of a group in two parts is empty. */
  #centre(members) {
    const rows = this.isLog(members[0]) ? members : members.filter((row) => !this.isLog(row));
    const median = (axis) => Float32Array.from(rows, (row) => axis[row]).sort()[rows.length >> 1];
    return this.placeOf(this.nearest({ x: median(this.x), y: median(this.y) }, Infinity, rows));
  }
}

/** A ray from a point inside crosses the outline an odd number of times. */
function encloses(polygon, x, y) {
  let isInside = false;
  let from = polygon.at(-1);
  for (const to of polygon) {
    const isAcross = from.y > y !== to.y > y;
    if (isAcross && x < from.x + ((y - from.y) * (to.x - from.x)) / (to.y - from.y)) {
      isInside = !isInside;
    }
    from = to;
  }
  return isInside;
}
