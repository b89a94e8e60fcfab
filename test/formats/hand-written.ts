const POINTS = [
  [0, 0, 0.5],
  [1, 0, 0.5],
  [0, 2, 0.5],
];
const COLORS = ['255 0 0', '0 255 0', '0 0 255'];
const PACKED = [0xff0000, 0xff00, 0xff];

const join = (...parts: (string | Uint8Array)[]) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const floats = (values: number[]) => Buffer.from(Float32Array.from(values).buffer);
const words = (values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
const lines = (line: (position: string, index: number) => string) =>
  POINTS.map((point, index) => `${line(point.join(' '), index)}\n`).join('');

const PLY_AXES = 'element vertex 3\nproperty float x\nproperty float32 y\nproperty float z\n';
const PLY_FACE = 'element face 1\nproperty list uchar int vertex_indices\n';
const PCD_HEADER = 'FIELDS x y z _ rgb\nSIZE 4 4 4 1 4\nTYPE F F F U F\nCOUNT 1 1 1 4 1\nWIDTH 3\nHEIGHT 1\nDATA ';
/** Literal runs for x, y and the first z; a reference that repeats it twice; a literal run for the colours. */
const LZF = join(Uint8Array.of(27), floats([0, 1, 0, 0, 0, 2, 0.5]), Uint8Array.of(6 << 5, 3, 11), words(PACKED));

/** The same triangle in the less usual corners of each format. */
export const handWrittenFiles = [
  {
    name: 'text PLY with CRLF, faces first and a list on each vertex',
    format: 'ply',
    mesh: true,
    bytes: join(
      `ply\nformat ascii 1.0\n${PLY_FACE}${PLY_AXES}property list uchar int views\nend_header\n3 0 1 2\n${lines((p) => `${p} 2 7 8`)}`.replaceAll(
        '\n',
        '\r\n',
      ),
    ),
  },
  {
    name: 'big-endian PLY',
    format: 'ply',
    mesh: true,
    bytes: join(
      `ply\nformat binary_big_endian 1.0\n${PLY_AXES}${PLY_FACE}end_header\n`,
      floats(POINTS.flat()).swap32(),
      '\x03',
      words([0, 1, 2]).swap32(),
    ),
  },
  {
    name: 'text PCD',
    format: 'pcd',
    colored: true,
    bytes: join(
      `${PCD_HEADER}ascii\n`,
      lines((p, i) => `${p} 0 0 0 0 ${PACKED[i]}`),
    ),
  },
  {
    name: 'padded PCD',
    format: 'pcd',
    colored: true,
    bytes: join(`${PCD_HEADER}binary\n`, ...POINTS.flatMap((point, i) => [floats(point), words([0, PACKED[i]])])),
  },
  {
    name: 'compressed PCD',
    format: 'pcd',
    colored: true,
    bytes: join(`${PCD_HEADER}binary_compressed\n`, words([LZF.length, 48]), LZF),
  },
  {
    name: 'OFF with normals',
    format: 'off',
    mesh: true,
    colored: true,
    bytes: join(
      'CNOFF 3 1 0\n',
      lines((p, i) => `${p} 0 0 1 ${COLORS[i]} 255`),
      '3 0 1 2 9 9 9\n',
    ),
  },
  {
    name: 'OBJ with weights and a continued line',
    format: 'obj',
    mesh: true,
    bytes: join(
      'o thing\n',
      lines((p) => `v ${p} 1`),
      'vn 0 0 1\nf 1//1 \\\n -2//1 3//1 # done\nl 1 2\n',
    ),
  },
  {
    name: 'text STL',
    format: 'stl',
    mesh: true,
    bytes: join(
      'SOLID a\nFACET NORMAL 0 0 1\nOUTER LOOP\n',
      lines((p) => ` VERTEX ${p}`),
      'ENDLOOP\nENDFACET\nENDSOLID a',
    ),
  },
  {
    name: 'binary STL',
    format: 'stl',
    mesh: true,
    bytes: join('solid'.padEnd(80), words([1]), floats([0, 0, 1, ...POINTS.flat()]), '\0\0'),
  },
  { name: 'KITTI', format: 'kitti', bytes: floats(POINTS.flatMap((point) => [...point, 0.5])) },
  {
    name: 'PTS',
    format: 'pts',
    colored: true,
    bytes: join(
      '3\n',
      lines((p, i) => `${p} 17 ${COLORS[i]}`),
    ),
  },
  {
    name: 'CSV',
    format: 'csv',
    bytes: join(
      'Title\nx,y,z,note\n',
      lines((p) => `${p.replaceAll(' ', ',')},"a,b"`),
    ),
  },
  { name: 'JSON', format: 'json', bytes: join(JSON.stringify({ points: POINTS })) },
];
