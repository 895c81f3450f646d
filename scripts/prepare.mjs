import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// For a global install from git, npm hands `--global` on to the clone's own install, which then has no build tools.
if (!existsSync('node_modules/esbuild'))
  execSync('npm ci --global=false --prefix=. --include=dev --ignore-scripts', { stdio: 'inherit' });
await import('./build.mjs');
