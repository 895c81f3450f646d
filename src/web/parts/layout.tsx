import type { ComponentChildren, VNode } from 'preact';
import { useTitle } from '../hooks.ts';

interface Titled {
  title: string;
  note?: ComponentChildren;
  children?: ComponentChildren;
}

export function Heading({ title, note, children }: Titled): VNode {
  useTitle(title);
  return (
    <div class="heading">
      <div>
        <h1>{title}</h1>
        {note && <p class="note">{note}</p>}
      </div>
      {children}
    </div>
  );
}

export const Card = ({ title, note, tools, children }: Titled & { tools?: ComponentChildren }): VNode => (
  <section class="card" aria-label={title}>
    <header>
      <div>
        <h2>{title}</h2>
        {note && <p class="note">{note}</p>}
      </div>
      {tools}
    </header>
    {children}
  </section>
);

/** Names and values, without those that have no value. */
export const Facts = ({ of }: { of: Record<string, ComponentChildren> }): VNode => (
  <dl class="facts">
    {Object.entries(of)
      .filter(([, value]) => (Array.isArray(value) ? value.length : value))
      .map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
  </dl>
);

export const Table = ({ columns, children }: { columns: string[]; children: ComponentChildren }): VNode => (
  <div class="table">
    <table>
      <thead>
        <tr>
          {columns.map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  </div>
);
