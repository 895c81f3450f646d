import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// For a global install from git, npm hands `--global` on to the install that it runs in its temporary clone, which
// then has no build tools. Without `--install-links` it also installs a link to that clone, and deletes the clone.
const { npm_config_global: global, npm_config_install_links: copies } = process.env;
if (global === 'true' && !existsSync('node_modules')) {
  if (copies !== 'true') {
    console.error('To install Receipts globally from git, add --install-links to the npm command.');
    process.exit(1);
  }
  execSync('npm ci --global=false --prefix=. --include=dev --ignore-scripts', { stdio: 'inherit' });
}
await import('./build.mjs');
