// Replaces dist/cli/main.js with a bundle: Node takes longer to find and link a command's 300 modules than to run them.
import { readFile } from 'node:fs/promises';
import { relative, sep } from 'node:path';
import { build, type Plugin } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };

/** Those that every prediction loads, and one that `require` cannot. The others stay in node_modules. */
const BUNDLED = [
  'zod',
  'commander',
  'onnx-proto',
  '@petamoriken/float16',
  'pure-rand',
  'quickselect',
  'signal-exit',
  'fast-png',
];

const ownSources: Plugin = {
  name: 'own sources',
  setup({ onLoad }) {
    onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const compiled = relative('cli', path).replaceAll(sep, '/').replace(/ts$/, 'js');
      const contents = (await readFile(path, 'utf8'))
        // Workers and assets are found from where tsc has put the module.
        .replaceAll('import.meta.url', `new URL('${compiled}', import.meta.url).href`)
        // The same object, in the one form from which esbuild drops what is unused, such as zod's translations.
        .replace("import { z } from 'zod'", "import * as z from 'zod'");
      return { contents, loader: 'ts' };
    });
  },
};

await build({
  entryPoints: ['cli/main.ts'],
  outfile: 'dist/cli/main.js',
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  // The file is an ES module, but takes packages by `require`, so that each loads only with a command that needs it.
  format: 'cjs',
  define: { 'import.meta': 'importMeta' },
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const importMeta = import.meta, require = requireFrom(importMeta.url);",
  },
  external: Object.keys(manifest.dependencies).filter((name) => !BUNDLED.includes(name)),
  // Names stay, for stack traces.
  minifyWhitespace: true,
  lineLimit: 200,
  plugins: [ownSources],
  logLevel: 'warning',
});
