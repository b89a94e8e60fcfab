import js from '@eslint/js';
import tseslint from 'typescript-eslint';

/** Each heavy dependency belongs to one folder, so that nothing else can come to need it. */
const borders = [
  { folder: 'model/train', packages: '^@tensorflow/' },
  { folder: 'export', packages: '^(onnx-proto|protobufjs)' },
  { folder: 'server/runtime', packages: '^onnxruntime-node' },
];

/** Data flows one way: the folders that each folder may not import. */
const downstream = {
  cloud: 'model|export|server|cli',
  model: 'train|export|server|cli',
  'model/train': 'export|server|cli',
  export: 'train|server|cli',
  server: 'train|cli',
  'server/runtime': 'train|http|cli',
  cli: undefined,
};

function borderRules(folder) {
  const forbidden = borders
    .filter((border) => border.folder !== folder)
    .map((border) => ({ regex: border.packages, message: `Only ${border.folder}/ may import this.` }));
  if (downstream[folder]) {
    forbidden.push({ regex: `^\\.\\.?/(.*/)?(${downstream[folder]})/`, message: `${folder}/ may not depend on this.` });
  }
  const dynamic = forbidden.map(({ regex, message }) => ({
    selector: `ImportExpression[source.value=/${regex.replaceAll('/', '\\x2f')}/]`,
    message,
  }));
  return {
    files: [`${folder}/**/*.ts`],
    rules: {
      'no-restricted-imports': ['error', { patterns: forbidden }],
      'no-restricted-syntax': ['error', ...dynamic],
    },
  };
}

export default tseslint.config(
  { ignores: ['dist', 'runs', 'peers'] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    files: ['**/*.ts'],
    ignores: ['test/**'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['test/**'],
    rules: { '@typescript-eslint/no-explicit-any': 'off', '@typescript-eslint/no-non-null-assertion': 'off' },
  },
  Object.keys(downstream).map(borderRules),
);
