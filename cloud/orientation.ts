export const UP_AXES = ['x', 'y', 'z', '-x', '-y', '-z'] as const;
export type UpAxis = (typeof UP_AXES)[number];

/** The turn that brings an up axis to z: new coordinate `i` is `signs[i]` times old coordinate `axes[i]`. */
export const TURNS: Record<UpAxis, { axes: number[]; signs: number[] }> = {
  x: { axes: [2, 1, 0], signs: [-1, 1, 1] },
  y: { axes: [0, 2, 1], signs: [1, -1, 1] },
  z: { axes: [0, 1, 2], signs: [1, 1, 1] },
  '-x': { axes: [2, 1, 0], signs: [1, 1, -1] },
  '-y': { axes: [0, 2, 1], signs: [1, 1, -1] },
  '-z': { axes: [0, 1, 2], signs: [1, -1, -1] },
};

/** Which coordinate is the height, or its negative. */
export function heightAxis(up: UpAxis): number {
  return TURNS[up].axes[2];
}

/** [n, stride] rows that start with x, y, z, turned so that `up` becomes z. Rows that are z-up are not copied. */
export function turnUpright<A extends Float32Array | Float64Array>(values: A, up: UpAxis, stride = 3): A {
  if (up === 'z') return values;
  const { axes, signs } = TURNS[up];
  const turned = values.slice() as A;
  for (let axis = 0; axis < 3; axis++) {
    for (let row = 0; row < values.length; row += stride) turned[row + axis] = signs[axis] * values[row + axes[axis]];
  }
  return turned;
}

/** Turns the rows, in place, from axis `a` towards axis `b`. */
export function rotate(values: Float32Array | Float64Array, stride: number, angle: number, a = 0, b = 1): void {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  for (let row = 0; row < values.length; row += stride) {
    const u = values[row + a];
    const v = values[row + b];
    values[row + a] = u * cos - v * sin;
    values[row + b] = u * sin + v * cos;
  }
}
