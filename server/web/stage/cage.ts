import { BufferGeometry, LineBasicMaterial, LineSegments, Vector3 } from 'three';
import { azimuthStart, binEdges } from '../../../model/geometry/bins.js';
import type { Bins } from '../../../model/ops.js';

const SEGMENTS = 64;

const onSphere = (radius: number, polar: number, azimuth: number): Vector3 =>
  new Vector3(Math.sin(polar) * Math.cos(azimuth), Math.sin(polar) * Math.sin(azimuth), Math.cos(polar)).multiplyScalar(
    radius,
  );

function curve(at: (share: number) => Vector3): Vector3[] {
  return Array.from({ length: SEGMENTS }, (_, i) => [at(i / SEGMENTS), at((i + 1) / SEGMENTS)]).flat();
}

/** The edges of log-polar bins about the origin, z-up, as the two ends of each line segment. */
function binCage(bins: Bins, flat: boolean): Vector3[] {
  const radii = [...binEdges(bins).shells.map(Math.sqrt), bins.radius];
  const azimuths = Array.from(
    { length: bins.azimuths },
    (_, i) => azimuthStart(bins) + (2 * Math.PI * i) / bins.azimuths,
  );
  const polars = flat
    ? [Math.PI / 2]
    : Array.from({ length: bins.polars - 1 }, (_, i) => (Math.PI * (i + 1)) / bins.polars);
  const parallels = radii.flatMap((radius) =>
    polars.flatMap((polar) => curve((share) => onSphere(radius, polar, 2 * Math.PI * share))),
  );
  const meridians = radii.flatMap((radius) =>
    azimuths.flatMap((azimuth) => curve((share) => onSphere(radius, Math.PI * share, azimuth))),
  );
  const spokes = polars.flatMap((polar) =>
    azimuths.flatMap((azimuth) => [new Vector3(), onSphere(bins.radius, polar, azimuth)]),
  );
  return [...parallels, ...spokes, ...(flat ? [] : meridians)];
}

/** The outline of one point's bins. */
export class CageLines extends LineSegments<BufferGeometry, LineBasicMaterial> {
  constructor() {
    super(new BufferGeometry(), new LineBasicMaterial({ transparent: true, opacity: 0.4, depthWrite: false }));
  }

  /** `centre` and the radius are in the stage's units. */
  outline(bins: Bins & { heading: number }, centre: Vector3, flat: boolean): void {
    this.geometry.dispose();
    this.geometry = new BufferGeometry().setFromPoints(binCage(bins, flat));
    this.position.copy(centre);
    this.rotation.z = bins.heading;
  }
}
