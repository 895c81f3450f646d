/** Lines that nobody would write by chance, numbered from `first`. */
export const lines = (topic, count = 8, first = 1) =>
  Array.from({ length: count }, (_, index) => {
    const n = first + index;
    return `export const ${topic}Rule${n} = defineRule('${topic}', { priority: ${n * 7} });\n`;
  }).join('');
