import type { Page } from 'playwright-core';
import type { Color } from '../../cloud/palette.js';

declare global {
  /** The number of points in each frame so far. */
  var pointsDrawn: number[];
  var lastFrame: ImageData;
}

/** Records what WebGL draws. A frame's pixels can be read only before the browser has shown it. */
export function watchCanvas(page: Page) {
  return page.evaluate(() => {
    globalThis.pointsDrawn = [];
    const { drawElements } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.drawElements = function (mode, count, ...rest) {
      drawElements.call(this, mode, count, ...rest);
      if (mode !== this.POINTS) return;
      pointsDrawn.push(count);
      queueMicrotask(() => {
        const { width, height } = this.canvas;
        globalThis.lastFrame = new ImageData(width, height);
        this.readPixels(0, 0, width, height, this.RGBA, this.UNSIGNED_BYTE, lastFrame.data);
      });
    };
  });
}

/** The points in each frame since the last call, after any frame that is due. */
export function framesDrawn(page: Page): Promise<number[]> {
  return page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    return pointsDrawn.splice(0);
  });
}

/** The pixels that points cover, or those of one colour under any shading, and the size of the box about them. */
export async function covered(page: Page, color?: Color) {
  await framesDrawn(page);
  return page.evaluate((color) => {
    const { data, width } = lastFrame;
    let [pixels, left, right, bottom, top] = [0, Infinity, 0, Infinity, 0];
    for (let i = 0; i < data.length / 4; i++) {
      if (data[4 * i + 3] < 255) continue;
      const seen = [...data.subarray(4 * i, 4 * i + 3)];
      const shade = Math.max(...seen) / Math.max(...(color ?? seen));
      if (color?.some((value, channel) => Math.abs(shade * value - seen[channel]) > 2)) continue;
      const [x, y] = [i % width, Math.floor(i / width)];
      [pixels, left, right, bottom, top] = [
        pixels + 1,
        Math.min(left, x),
        Math.max(right, x),
        Math.min(bottom, y),
        Math.max(top, y),
      ];
    }
    return { pixels, width: right - left, height: top - bottom };
  }, color);
}
