import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { typeOperations } from './type-operations.mjs';

const { version, dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

/** graphql-jit names graphql's CommonJS files. They would be a second copy, which refuses the types of the first. */
const oneGraphql = {
  name: 'one-graphql',
  setup: ({ onResolve, resolve }) =>
    onResolve({ filter: /^graphql\/.+\.js$/ }, ({ path, kind, resolveDir }) =>
      resolve(path.replace(/\.js$/, '.mjs'), { kind, resolveDir }),
    ),
};

await Promise.all(['src/cli', 'src/web'].map(typeOperations));

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: {
    receipts: 'src/cli/main.ts',
    'embedded-worker': 'src/store/drivers/embedded-worker.ts',
    'reader-worker': 'src/ingest/tasks.ts',
  },
  outdir: 'dist',
  bundle: true,
  // A command that finds a running server then never loads the server's code.
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  plugins: [oneGraphql],
  minifySyntax: true,
  minifyWhitespace: !process.env.READABLE,
  // These load native code, WebAssembly or threads from their own folders. All else is bundled, and so is a dev dependency.
  external: Object.keys(dependencies),
  define: { VERSION: JSON.stringify(version) },
  banner: {
    js: "import{createRequire as requireFrom}from'node:module';const require=requireFrom(import.meta.url),__filename=import.meta.filename;",
  },
  logLevel: 'warning',
});
chmodSync('dist/receipts.js', 0o755);

// The server serves this one folder, by exact file names.
await build({
  entryPoints: [
    { in: 'src/web/main.tsx', out: 'page' },
    { in: 'src/web/styles/page.css', out: 'page' },
    { in: 'src/web/index.html', out: 'index' },
    { in: 'src/web/icon.svg', out: 'icon' },
  ],
  outdir: 'dist/web',
  loader: { '.html': 'copy', '.svg': 'copy' },
  bundle: true,
  splitting: true,
  format: 'esm',
  target: 'es2023',
  minify: !process.env.READABLE,
  logLevel: 'warning',
});
