import { Mesh, PlaneGeometry, ShaderMaterial } from 'three';

const vertexShader = /* glsl */ `
  varying vec2 place;
  void main() {
    place = position.xy;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

const fragmentShader = /* glsl */ `
  varying vec2 place;
  void main() {
    vec2 cells = 5.0 * place;
    vec2 pixelsFromLine = abs(fract(cells - 0.5) - 0.5) / fwidth(cells);
    float line = 1.0 - min(min(pixelsFromLine.x, pixelsFromLine.y) / 1.3, 1.0);
    gl_FragColor = vec4(0.55, 0.65, 0.8, (0.025 + 0.17 * line) * (1.0 - smoothstep(0.3, 1.5, length(place))));
  }`;

/** A grid that fades outwards, for the cloud to stand on. */
export function createGround(): Mesh {
  return new Mesh(
    new PlaneGeometry(3, 3),
    new ShaderMaterial({ vertexShader, fragmentShader, transparent: true, depthWrite: false }),
  );
}
