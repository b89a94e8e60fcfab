/** Furniture that belongs together, placed where the plan has room for it. */
import { basin, toilet } from './furniture/fixtures.js';
import { built, span, type Item } from './furniture/item.js';
import { floorProp, litter, lump, screen } from './furniture/props.js';
import { armchair, bed, chair, sofa } from './furniture/seats.js';
import { bookcase, cabinet, counter, cupboard } from './furniture/storage.js';
import { roundTable, table } from './furniture/tables.js';
import { pick } from './noise.js';
import { USE, type Plan } from './plan.js';
import { curtain } from './shell.js';
import { within, type Pose, type Sketch } from './sketch.js';
import type { Vector } from './stock.js';

export class Furnisher {
  private readonly chair: Item;
  /** Things left on each square metre of furniture, at most. */
  private readonly mess: number;

  constructor(
    private readonly sketch: Sketch,
    private readonly plan: Plan,
    office: boolean,
  ) {
    this.chair = sketch.random.chance(0.12) ? armchair(sketch) : chair(sketch, office);
    this.mess = pick(sketch.random, [0.5, 2, 5, 9]);
  }

  private between(low: number, high: number): number {
    return this.sketch.random.uniform(low, high);
  }

  private chance(probability: number): boolean {
    return this.sketch.random.chance(probability);
  }

  private put(item: Item, pose: Pose, use = USE.furniture, over = USE.free): boolean {
    const free = this.plan.claim(pose, item.size[0], item.size[1], use, over);
    if (free) item.draw(pose);
    return free;
  }

  private byWall(item: Item, use = USE.furniture): Pose | undefined {
    const pose = this.plan.againstWall(...item.size, use);
    if (pose) item.draw(pose);
    return pose;
  }

  private inTheOpen(item: Item, clearance: number, use = USE.furniture): Pose | undefined {
    const pose = this.plan.inTheOpen(item.size[0], item.size[1], use, clearance);
    if (pose) item.draw(pose);
    return pose;
  }

  /** A chair that faces a table's edge, from pushed right under it to pulled away and turned. */
  private seat(edge: Pose, untidy: number, item = this.chair): void {
    const { random } = this.sketch;
    const out = this.chance(untidy) ? this.between(0.1, 0.6) : this.between(-0.14, 0.2);
    const turn = Math.PI + random.normal() * (out > 0.25 ? 0.9 : 0.12);
    const pose = within(edge, 0.04 * random.normal(), out, 0, turn);
    if (this.put(item, pose, USE.furniture, USE.passage) && out > 0.2 && this.chance(0.12))
      lump(this.sketch, [0.35, 0.3, this.between(0.1, 0.4)], true).draw(within(pose, 0, 0, 0.47));
  }

  /** Tables of one design with chairs round them. */
  dining(count: number, longest: number): void {
    const round = this.chance(0.25);
    const width = this.between(0.75, round ? Math.min(longest, 1.5) : longest);
    const size: Vector = [
      width,
      round ? width : Math.min(width, this.between(0.6, 0.9) + width / 9),
      this.between(0.7, 0.78),
    ];
    const item = round ? roundTable(this.sketch, ...size) : table(this.sketch, size);
    const [pitch, filled, untidy] = [
      this.chair.size[0] + this.between(0.02, 0.3),
      this.between(0.55, 1.1),
      this.between(0, 0.6),
    ];
    for (let i = 0; i < count; i++) {
      const pose = (this.chance(0.85) && this.inTheOpen(item, 0.5, USE.table)) || this.byWall(item, USE.table);
      if (!pose) return;
      litter(this.sketch, pose, round ? [0.7 * width, 0.7 * width, size[2]] : size, this.mess / 2, 0.35);
      const sides = round ? Math.max(3, Math.floor((Math.PI * width) / pitch / 1.1)) : 4;
      for (let side = 0; side < sides; side++) {
        const [length, across] = side % 2 ? [size[1], width] : size;
        const seats = round ? 1 : Math.max(1, Math.floor(length / pitch));
        const facing = within(pose, 0, 0, 0, (2 * Math.PI * side) / sides);
        for (let seat = 0; seat < seats; seat++) {
          if (this.chance(filled * (side % 2 && !round ? 0.6 : 1)))
            this.seat(within(facing, (seat - (seats - 1) / 2) * pitch, across / 2), untidy);
        }
      }
    }
  }

  desks(count: number): void {
    const { sketch } = this;
    const size: Vector = [this.between(1, 1.9), this.between(0.55, 0.85), this.between(0.71, 0.78)];
    const item = table(sketch, size, true);
    for (let i = 0; i < count; i++) {
      const pose = (this.chance(0.8) && this.byWall(item, USE.table)) || this.inTheOpen(item, 0.3, USE.table);
      if (!pose) return;
      for (let screens = pick(sketch.random, [0, 1, 1, 2]); screens > 0; screens--)
        screen(sketch, this.between(0.4, 0.6)).draw(
          within(pose, size[0] * this.between(-0.3, 0.3), -size[1] / 5, size[2], this.between(-0.4, 0.4)),
        );
      litter(sketch, pose, size, this.mess);
      const own = this.chance(0.3) ? chair(sketch, true) : this.chair;
      if (this.chance(0.9)) this.seat(within(pose, this.between(-0.2, 0.2), size[1] / 2), 0.6, own);
    }
  }

  /** Chairs side by side, as in a waiting room or a lecture. */
  row(): void {
    const item = this.chance(0.3) ? armchair(this.sketch) : this.chair;
    const [count, pitch] = [1 + this.sketch.random.integer(5), item.size[0] + this.between(0, 0.15)];
    const pose = this.chance(0.6)
      ? this.plan.againstWall(count * pitch, item.size[1], 1)
      : this.plan.inTheOpen(count * pitch, item.size[1], USE.furniture, 0.2);
    for (let i = 0; pose && i < count; i++)
      item.draw(within(pose, (i - (count - 1) / 2) * pitch, 0, 0, this.between(-0.08, 0.08)));
  }

  private sideTable(): Item {
    const size: Vector = [this.between(0.4, 0.65), this.between(0.4, 0.6), this.between(0.42, 0.65)];
    return this.chance(0.35) ? roundTable(this.sketch, size[0], size[0], size[2]) : table(this.sketch, size);
  }

  /** Puts an item on either side of a larger one, with their backs in line. */
  private flank(pose: Pose, [width, depth]: Vector, item: Item, probability: number): void {
    for (const side of [-1, 1]) {
      const place = within(
        pose,
        side * ((width + item.size[0]) / 2 + this.between(0.03, 0.15)),
        (item.size[1] - depth) / 2,
      );
      if (this.chance(probability) && this.put(item, place)) litter(this.sketch, place, item.size, 8);
    }
  }

  /** A sofa or armchairs about a low table. */
  lounge(): void {
    const { sketch } = this;
    const [easy, couch] = [armchair(sketch), sofa(sketch)];
    const main = this.chance(0.65) ? couch : easy;
    const pose = (this.chance(0.7) && this.byWall(main)) || this.inTheOpen(main, 0.2);
    if (!pose) return;
    this.flank(pose, main.size, this.sideTable(), 0.35);
    const size: Vector = [this.between(0.6, 1.3), this.between(0.5, 0.8), this.between(0.35, 0.52)];
    const low = this.chance(0.3) ? roundTable(sketch, ...size) : table(sketch, size);
    const middle = within(pose, this.between(-0.2, 0.2), (main.size[1] + size[1]) / 2 + this.between(0.25, 0.55));
    if (this.chance(0.8) && this.put(low, middle)) litter(sketch, middle, size, this.mess, 0.3);
    for (const side of [1, 2, 3]) {
      const item = this.chance(0.25) ? couch : easy;
      const reach = (side === 2 ? size[1] : Math.max(size[0], main.size[0] - 0.6)) / 2 + item.size[1] / 2;
      const facing = within(middle, 0, 0, 0, (side * Math.PI) / 2 + (item === easy ? this.between(-0.4, 0.4) : 0));
      if (this.chance(0.55)) this.put(item, within(facing, 0, -reach - this.between(0.3, 0.6)));
    }
  }

  beds(count: number): void {
    const item = bed(this.sketch);
    const size: Vector = [this.between(0.4, 0.6), this.between(0.35, 0.5), this.between(0.5, 0.7)];
    const stand = this.chance(0.8) ? cabinet(this.sketch, size) : this.sideTable();
    for (let i = 0; i < count; i++) {
      const [width, depth, height] = item.size;
      const lengthwise = width < 1.2 && this.chance(0.6) && this.plan.againstWall(depth, width, height);
      if (lengthwise) item.draw(within(lengthwise, 0, 0, 0, Math.PI / 2));
      const pose = lengthwise ? undefined : this.byWall(item);
      if (pose) this.flank(pose, item.size, stand, 0.7);
    }
  }

  cabinets(count: number): void {
    for (let i = 0; i < count; i++) {
      const height = pick(this.sketch.random, [0.6, 0.75, 0.9, 1.1, 1.35, 1.85, 2.05]) + this.between(-0.07, 0.07);
      const item = cabinet(this.sketch, [
        this.between(0.4, this.chance(0.25) ? 2.6 : 1.4),
        this.between(0.4, 0.65),
        height,
      ]);
      const pose = this.byWall(item);
      if (!pose) continue;
      litter(this.sketch, pose, item.size, this.mess + 1, 0.45);
      if (height < 1 && item.size[0] > 0.9 && this.chance(0.4))
        screen(this.sketch, this.between(0.7, 1.2)).draw(within(pose, 0, 0, height));
    }
  }

  bookcases(count: number): void {
    const item = bookcase(this.sketch);
    for (let i = 0; i < count; i++) {
      const pose = this.byWall(item);
      if (pose) litter(this.sketch, pose, item.size, this.mess, 0.3);
    }
  }

  /** A run of counter with cupboards over it, and appliances at its ends. */
  kitchen(withSink: boolean): void {
    const { sketch, plan } = this;
    const size: Vector = [
      this.between(1.1, Math.min(4, plan.width - 0.5)),
      this.between(0.58, 0.68),
      this.between(0.86, 0.95),
    ];
    const hung = this.chance(0.7);
    const island = !withSink && !hung && plan.inTheOpen(size[0], size[1], USE.furniture, 0.7);
    const pose = island || plan.againstWall(size[0], size[1], hung ? 2.2 : 1);
    if (!pose) return;
    const paint = sketch.paint('cabinet', 0.1);
    counter(sketch, pose, size, withSink, paint);
    const upper: Vector = [
      size[0] * Math.min(1, this.between(0.6, 1.4)),
      this.between(0.3, 0.38),
      this.between(0.6, 0.85),
    ];
    if (hung)
      cupboard(
        sketch.begin('cabinet', within(pose, 0, (upper[1] - size[1]) / 2, this.between(1.35, 1.5)), paint),
        upper,
        0,
        false,
      );
    this.flank(
      pose,
      size,
      lump(sketch, [this.between(0.6, 0.85), 0.7, this.chance(0.5) ? 0.92 : this.between(1.5, 1.85)], false),
      0.3,
    );
  }

  bathroom(): void {
    const { sketch, plan } = this;
    const tub = basin(sketch, 'bathtub', [this.between(1.4, 1.7), this.between(0.7, 0.8), this.between(0.38, 0.58)]);
    const pose = this.chance(0.7) && this.byWall(tub);
    if (pose && this.chance(0.6)) {
      const drawn = this.between(0.3, tub.size[0]);
      curtain(
        sketch,
        within(pose, (tub.size[0] - drawn) / 2, tub.size[1] / 2),
        drawn,
        0.25,
        1.95,
        sketch.paint('curtain'),
      );
    }
    this.byWall(toilet(sketch));
    const size: Vector = [this.between(0.76, 1.4), this.between(0.52, 0.6), this.between(0.8, 0.9)];
    const vanity = this.chance(0.6) && plan.againstWall(...size);
    if (vanity) counter(sketch, vanity, size, true, sketch.paint('cabinet', 0.1));
    else this.byWall(basin(sketch, 'sink', [this.between(0.45, 0.65), this.between(0.4, 0.5), size[2]]));
  }

  board(): void {
    const { sketch } = this;
    const [width, low, tall] = [this.between(0.9, 3), this.between(0.8, 1.1), this.between(0.9, 1.25)];
    const pose = this.plan.onWall(width, low, low + tall)?.pose;
    if (!pose) return;
    const grey = this.chance(0.85) ? this.between(185, 245) : this.between(35, 80);
    sketch.begin('board', pose, { color: [grey, grey, grey], pattern: [8, 8, 8], grain: 12 });
    sketch.box(span(width), [0, this.between(0.015, 0.04)], [low, low + tall]);
    sketch.repaint(sketch.paint('clutter', 0)).box(span(width), [0, 0.07], [low - 0.03, low]);
  }

  /** Pictures, mirrors, screens, towels and boxes on the walls. */
  hangings(count: number): void {
    const { sketch } = this;
    for (let i = 0; i < count; i++) {
      const [width, low, tall] = [this.between(0.2, 1.1), this.between(0.9, 1.5), this.between(0.2, 0.8)];
      const pose = this.plan.onWall(width, low, low + tall)?.pose;
      if (!pose) continue;
      const bulky = this.chance(0.35);
      sketch.begin('clutter', pose, { ...sketch.paint('clutter', 0.8), loss: pick(sketch.random, [0, 0, 0, 0.7]) });
      sketch.rumple = bulky && this.chance(0.5) ? 0.05 : 0;
      sketch.box(span(bulky ? 0.6 * width : width), [0, bulky ? this.between(0.06, 0.2) : 0.03], [low, low + tall]);
    }
  }

  /** Bins, bags, boxes and plants, and lamps on the ceiling. */
  odds(count: number): void {
    const { sketch, plan } = this;
    for (let i = 0; i < count; i++) {
      const prop = floorProp(sketch);
      if (this.chance(0.75)) this.byWall(prop);
      else this.inTheOpen(prop, 0);
    }
    const size: Vector = [this.between(0.3, 1.3), this.between(0.15, 0.5), this.between(0.04, 0.2)];
    const lamp = built(sketch, 'clutter', size, () => sketch.box(span(size[0]), span(size[1]), [-size[2], 0], 0.05));
    for (let left = this.between(-1, plan.area / 8); left > 0; left--) {
      const pose = plan.inTheOpen(size[0], size[1], USE.free, 0.4, USE.furniture);
      if (pose) lamp.draw({ ...pose, z: plan.height });
    }
  }
}
