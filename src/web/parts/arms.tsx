import type { VNode } from 'preact';
import { useParams } from '../address.ts';
import { useAnswer } from '../api.ts';
import { count, decimal, percent } from '../format.ts';
import { type ArmAttribute, ArmsDocument, type ArmsQuery, type SessionFilter } from '../operations.generated.ts';
import { Choice } from './filters.tsx';
import { Card, Table } from './layout.tsx';
import { Empty, Loaded } from './states.tsx';

const GROUPINGS: [ArmAttribute | '', string][] = [
  ['', 'Harness and model'],
  ['MODEL', 'Model'],
  ['HARNESS', 'Harness'],
  ['CATEGORY', 'Category'],
  ['CONTEXT_TIER', 'Context tier'],
  ['AB_GROUP', 'A/B group'],
];

const ArmTable = ({ arms }: ArmsQuery): VNode => (
  <Table columns={['Arm', 'Rewarded', 'Mean', '95% interval, from 0 to 1']}>
    {arms.map(({ name, pulls, rewarded, mean, interval: { low, high } }) => (
      <tr key={name}>
        <td>{name}</td>
        <td class="note">
          {count(rewarded)} of {count(pulls)}
        </td>
        <td>{decimal(mean)}</td>
        <td class="wide">
          <div class="interval">
            <span style={{ left: percent(low), width: percent(high - low) }} />
            {mean !== null && <i style={{ left: percent(mean) }} />}
          </div>
          <span class="note">
            {decimal(low)} to {decimal(high)}
          </span>
        </td>
      </tr>
    ))}
  </Table>
);

export function ArmsCard({ filter }: { filter: SessionFilter }): VNode {
  const { arms: chosen } = useParams();
  const attribute = GROUPINGS.find(([value]) => value === chosen)?.[0];
  return (
    <Card
      title="Arms"
      note="Reward by configuration. Overlap leaves the order open."
      tools={<Choice label="Group by" name="arms" options={GROUPINGS} />}
    >
      <Loaded request={useAnswer(ArmsDocument, { by: attribute || ['HARNESS', 'MODEL'], filter })}>
        {({ arms }) =>
          arms.length ? <ArmTable arms={arms} /> : <Empty title="No sessions in this window">Try a longer one.</Empty>
        }
      </Loaded>
    </Card>
  );
}
