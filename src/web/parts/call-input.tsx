import type { VNode } from 'preact';
import { Withheld } from './states.tsx';

type Argument = [name: string, text: string];

/** Most harnesses log a JSON object, whose escapes make code unreadable. Other input has no arguments. */
function argumentsOf(input: string): Argument[] {
  if (!input.startsWith('{"')) return [];
  try {
    // Where a long input was cut, the mark stands inside a string, between real line breaks.
    return Object.entries(JSON.parse(input.trim().replaceAll('\n', '\\n'))).map(([name, value]) => [
      name,
      typeof value === 'string' ? value : JSON.stringify(value, null, 2),
    ]);
  } catch {
    return [];
  }
}

export const gistOf = (input: string): string =>
  argumentsOf(input)
    .map(([, text]) => text)
    .join(' · ') || input;

export function CallInput({ input }: { input: string | null }): VNode {
  if (input === null) return <Withheld />;
  const named = argumentsOf(input);
  return (
    <pre>
      {named.map(([name, text]) => (
        <span key={name} class="argument">
          <b>{name}</b>
          {text}
        </span>
      ))}
      {!named.length && input}
    </pre>
  );
}
