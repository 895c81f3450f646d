// Preloaded into the product, to print the most bytes that its process has held, threads included.
if (require('node:worker_threads').isMainThread)
  process.on('exit', () => console.error(`peak memory ${process.resourceUsage().maxRSS * 1024}`));
